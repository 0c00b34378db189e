"""The `dynapro` command. Each subcommand imports what it needs, so that `--help` answers at once."""

import argparse
from collections.abc import Sequence
from typing import Any

from dynapro_allennlp.destination import FORMATS
from dynapro_allennlp.errors import quote
from dynapro_allennlp.exits import plain_exits

DEPENDENCIES_HELP = "score dependencies against this export of the annotated ones (default: derive them from the gold)"
_TRACK_EXAMPLES = """examples:
  echo "Pour the milk into a pan. Heat it, and fill a mug with it." | dynapro track
  dynapro track recipe.md -e flour -e "dough; loaf" --attribute all
  dynapro track protocol.txt --output protocol.html
  dynapro track procedures.jsonl --model my-model/model.tar.gz --format json > tracked.jsonl"""
_SCORE_EXAMPLES = """examples:
  dynapro score predictions.jsonl propara:dev
  dynapro score predictions.tsv answers.tsv --json
  dynapro score new.jsonl propara:dev --against old.jsonl
  dynapro score predictions.jsonl gold.jsonl --html errors.html"""
_TRAIN_EXAMPLES = """examples:
  dynapro train labelled.jsonl --out my-model
  dynapro train train.jsonl --dev dev.jsonl --spans owner --out my-model
  dynapro train colours.jsonl --from my-model/model.tar.gz --out with-colours"""


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="dynapro", description="Tracks entities through the steps of a procedure.")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    _add_track(commands)
    _add_score(commands)
    _add_train(commands)
    args = parser.parse_args(argv)
    with plain_exits():
        args.run(args)


def _command(commands: Any, name: str, summary: str, more: str, examples: str) -> argparse.ArgumentParser:
    return commands.add_parser(
        name,
        help=summary,
        description=f"{summary[0].upper()}{summary[1:]}.\n{more}",
        epilog=examples,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )


def _add_track(commands: Any) -> None:
    more = "A text is one procedure: prose, a list or Markdown. JSON Lines hold many, one to a line."
    track = _command(commands, "track", "tell what happens to each entity at each step", more, _TRACK_EXAMPLES)
    track.add_argument("files", nargs="*", metavar="FILE", help="or a folder (default: standard input)")
    track.add_argument(
        "-e",
        "--entity",
        action="append",
        dest="entities",
        metavar="ENTITY",
        help="what to track, with ; between aliases; may be repeated (default: a record's own, or those found)",
    )
    track.add_argument(
        "-a",
        "--attribute",
        action="append",
        dest="attributes",
        metavar="NAME",
        help="location, temperature, cleanness, wetness, fullness or all; may be repeated "
        "(default: location, or all of a --model's own)",
    )
    track.add_argument("--model", metavar="ARCHIVE", help="a model.tar.gz (default: the bundled model)")
    track.add_argument(
        "--format",
        choices=FORMATS,
        type=str.lower,
        help="a grid, JSON Lines, a leaderboard file, a sheet of events or a page (default: table, or by --output)",
    )
    track.add_argument("-o", "--output", metavar="FILE", help="write here, and not to standard output")
    track.add_argument("--precision", default="auto", metavar="P", help="auto (the default), fp32, bf16 or int8")
    track.add_argument("--cuda-device", type=int, default=-1, metavar="N", help="run on this GPU")
    track.add_argument(
        "--ray", nargs="?", const="local", metavar="ADDRESS", help="run as a Ray Data job, here or on that cluster"
    )
    track.add_argument("--workers", type=_positive, metavar="N", help="for --ray (default: one for every two cores)")
    track.set_defaults(run=_track)


def _add_score(commands: Any) -> None:
    more = "Location is scored as ProPara's official scripts do. Either side may be in any of DynaPro's formats."
    score = _command(commands, "score", "score predictions against gold labels", more, _SCORE_EXAMPLES)
    score.add_argument("predictions", help="a file, or - for standard input")
    score.add_argument("gold", help="a file, or a split such as propara:dev or openpi:test")
    score.add_argument("--json", action="store_true", help="print every figure as a fraction, in JSON")
    score.add_argument("--interval", action="store_true", help="add a 95%% bootstrap interval for the document F1")
    score.add_argument("--against", metavar="OTHER", help="add the gain over other predictions, with its interval")
    score.add_argument("--dependencies", metavar="CSV", help=DEPENDENCIES_HELP)
    score.add_argument("--html", metavar="FILE", help="also draw gold against prediction, the worst first")
    score.set_defaults(run=_score)


def _add_train(commands: Any) -> None:
    more = "The attributes are inferred from the labels. The same command resumes a training that was stopped."
    train = _command(commands, "train", "train a model on your own labelled procedures", more, _TRAIN_EXAMPLES)
    train.add_argument("data", help="labelled procedures, such as JSON Lines with timelines")
    train.add_argument("--out", required=True, metavar="DIR", help="the folder for model.tar.gz, the config and scores")
    train.add_argument("--dev", help="labelled procedures to score on (default: a fifth of the data is held out)")
    for kind in ("classes", "spans"):
        train.add_argument(
            f"--{kind}",
            action="append",
            default=[],
            type=lambda name: name.strip().lower(),
            metavar="NAME",
            help=f"treat this attribute's values as {kind}; may be repeated",
        )
    start = train.add_mutually_exclusive_group()
    start.add_argument("--from", dest="start_from", metavar="ARCHIVE", help="add to a trained dynapro_fast model")
    start.add_argument("--encoder", help="a hub name or a folder (default: the fast model's)")
    train.add_argument("--epochs", type=_positive, help="default: from 10 to 50, more for less data")
    train.add_argument("--seed", type=_positive, default=1, help="of the held-out set and the training (default: 1)")
    train.add_argument("--force", action="store_true", help="replace an earlier model or training in DIR")
    train.set_defaults(run=_train)


def _positive(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 2**31):
        raise argparse.ArgumentTypeError(f"{quote(text)} is not a whole number from 1")
    return int(text)


def _track(args: argparse.Namespace) -> None:
    from dynapro_allennlp.tracking.command import track

    track(args)


def _train(args: argparse.Namespace) -> None:
    from dynapro_allennlp.training.command import train

    train(args)


def _score(args: argparse.Namespace) -> None:
    from dynapro_allennlp.scoring.command import score_files

    score_files(args)
