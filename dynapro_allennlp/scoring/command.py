"""The steps of `dynapro score`."""

import argparse
import json

from dynapro_allennlp.atomic import replacing
from dynapro_allennlp.destination import check_output
from dynapro_allennlp.errors import InputError, Origin
from dynapro_allennlp.formats.dependency_sheet import read_dependency_sheet
from dynapro_allennlp.formats.reading import read_procedures
from dynapro_allennlp.scoring.bootstrap import bootstrap
from dynapro_allennlp.scoring.pairing import pair_by_id
from dynapro_allennlp.scoring.scores import score
from dynapro_allennlp.views.scores import score_table


def score_files(args: argparse.Namespace) -> None:
    if args.html:
        check_output("--html", args.html, [args.predictions, args.gold, args.against, args.dependencies])
    predictions, gold = read_procedures(args.predictions), read_procedures(args.gold)
    pairs = pair_by_id(predictions, gold)
    scores = score(pairs, read_dependency_sheet(args.dependencies) if args.dependencies else None)
    if not scores:
        raise InputError(
            "this labels no attribute that the predictions have; give a labelled file as the gold.",
            Origin(args.gold),
        )
    if (args.interval or args.against or args.dependencies) and "document" not in scores:
        raise InputError(
            "no entity has all its locations on both sides; leave out --interval, --against and --dependencies.",
            Origin(args.gold),
        )
    if args.interval or args.against:
        others = pair_by_id(read_procedures(args.against), gold) if args.against else None
        scores["bootstrap"] = bootstrap(pairs, others)
    if args.html:
        from dynapro_allennlp.views.page import comparison  # Only a page needs Jinja.

        with replacing(args.html) as scratch:
            scratch.write_text(comparison(pairs), encoding="utf-8")
    print(json.dumps(scores, indent=2) if args.json else score_table(scores))
