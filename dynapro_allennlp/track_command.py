"""`dynapro track`. The input is opened before the model is loaded, so that a mistake is told at once."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from itertools import chain

from tqdm import tqdm

from dynapro_allennlp.destination import check_output, format_for
from dynapro_allennlp.errors import InputError, quote
from dynapro_allennlp.formats.lines import STDIN
from dynapro_allennlp.formats.reading import Results, stream_procedures
from dynapro_allennlp.procedure import Procedure
from dynapro_allennlp.procedure.mentions import unmentioned
from dynapro_allennlp.tracker import Tracker
from dynapro_allennlp.views.output import write_results

_QUIET_SECONDS = 3


def track(args: argparse.Namespace) -> None:
    name = args.format or format_for(args.output, "table")
    if args.output:
        check_output("--output", args.output, [*args.files, args.model])
    if STDIN in args.files and sys.stdin.isatty():
        print("Type or paste a procedure, and end it with Ctrl-D on a line of its own.", file=sys.stderr)
    first, *rest = args.files
    procedures = chain(stream_procedures(first, prose=True), chain.from_iterable(map(_or_error, rest)))
    if args.entities:
        procedures = (_following(procedure, args.entities) for procedure in procedures)
    tracker = Tracker.load(args.model, precision=args.precision, cuda_device=args.cuda_device)
    results = tracker.track_procedures(procedures, args.attributes)
    if name in ("tsv", "csv"):
        results = _with_warnings(results)
    # Results that scroll by on the terminal are progress enough.
    shown = sys.stderr.isatty() and bool(args.output or not sys.stdout.isatty())
    with tqdm(results, unit=" procedures", delay=_QUIET_SECONDS, leave=False, disable=not shown) as counted:
        failures = write_results(counted, name, args.output, echo=not args.output)
    if failures:
        sys.exit(1)


def _or_error(source: str) -> Results:
    try:
        yield from stream_procedures(source, prose=True)
    except InputError as error:
        yield error


def _following(procedure: Procedure | InputError, names: list[str]) -> Procedure | InputError:
    try:
        return procedure if isinstance(procedure, InputError) else procedure.following(names)
    except InputError as error:
        return error


def _with_warnings(results: Iterable[Procedure | InputError]) -> Iterator[Procedure | InputError]:
    """What the other formats say in the result itself."""
    for result in results:
        if isinstance(result, Procedure):
            if names := unmentioned(result):
                _warn(result, f"never mentions {quote(names)}, so those are guesses")
            if result.not_steps:
                _warn(result, f"has lines that are not counted as steps: {quote(list(result.not_steps))}")
        yield result


def _warn(procedure: Procedure, problem: str) -> None:
    print(f"warning: {procedure.error(problem)}", file=sys.stderr)
