"""The `dynapro` command. Each subcommand imports what it needs, so that `--help` answers at once."""

import argparse
import json
from collections.abc import Sequence

from dynapro_allennlp.errors import InputError, Origin
from dynapro_allennlp.exits import plain_exits

_SCORE_EXAMPLES = """examples:
  dynapro score predictions.jsonl propara:dev
  dynapro score predictions.tsv answers.tsv --json
  dynapro score new.jsonl propara:dev --against old.jsonl"""


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="dynapro", description="Tracks entities through the steps of a procedure.")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    score = commands.add_parser(
        "score",
        help="score predictions as ProPara's official scripts do",
        description="Scores predictions as ProPara's official scripts do. Either side may be JSON Lines,\n"
        "a ProPara grid or a leaderboard file.",
        epilog=_SCORE_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    score.add_argument("predictions", help="a file, or - for standard input")
    score.add_argument("gold", help="a file, or propara:train, propara:dev or propara:test")
    score.add_argument("--json", action="store_true", help="print every figure as a fraction, in JSON")
    score.add_argument("--interval", action="store_true", help="add a 95%% bootstrap interval for the document F1")
    score.add_argument("--against", metavar="OTHER", help="add the gain over other predictions, with its interval")
    score.set_defaults(run=_score)
    args = parser.parse_args(argv)
    with plain_exits():
        args.run(args)


def _score(args: argparse.Namespace) -> None:
    from dynapro_allennlp.formats.reading import read_procedures
    from dynapro_allennlp.scoring.bootstrap import bootstrap
    from dynapro_allennlp.scoring.pairing import pair_by_id
    from dynapro_allennlp.scoring.scores import score
    from dynapro_allennlp.views.scores import score_table

    predictions, gold = read_procedures(args.predictions), read_procedures(args.gold)
    pairs = pair_by_id(predictions, gold)
    scores = score(pairs)
    if not scores:
        raise InputError(
            "no entity has all its locations labelled; give a labelled file as the gold.", Origin(args.gold)
        )
    if args.interval or args.against:
        scores["bootstrap"] = bootstrap(
            pairs, pair_by_id(read_procedures(args.against), gold) if args.against else None
        )
    print(json.dumps(scores, indent=2) if args.json else score_table(scores))
