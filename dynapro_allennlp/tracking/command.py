"""The steps of `dynapro track`. The input is opened before the model is loaded, so that a mistake is told at once."""

import argparse
import os
import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from itertools import chain
from typing import TextIO

from more_itertools import spy
from tqdm import tqdm

from dynapro_allennlp.destination import check_output, format_for
from dynapro_allennlp.errors import InputError
from dynapro_allennlp.formats.lines import STDIN
from dynapro_allennlp.formats.reading import stream_or_error, stream_procedures
from dynapro_allennlp.procedure import Procedure
from dynapro_allennlp.tracking.startup import load_for_good
from dynapro_allennlp.views.output import Output, Rendered

_QUIET_SECONDS = 3


def track(args: argparse.Namespace) -> None:
    if args.ray and os.path.exists(args.ray):  # As in `dynapro track --ray FILE`.
        args.files, args.ray = [args.ray, *args.files], "local"
    if args.workers and not args.ray:
        raise InputError("--workers counts Ray's workers; add --ray, or leave it out.")
    files, stdout = args.files or [STDIN], sys.stdout
    if args.output:
        check_output("--output", args.output, [*files, args.model])
    if STDIN in files and sys.stdin.isatty():
        print("Type or paste a procedure, and end it with Ctrl-D on a line of its own.", file=sys.stderr)
    sources = chain(stream_procedures(files[0], prose=True), *(stream_or_error(f, prose=True) for f in files[1:]))
    head, procedures = spy((_following(procedure, args.entities or []) for procedure in sources), 2)
    output = Output(args.format or format_for(args.output, "table"), args.output, echo=not args.output)
    if len(head) == 1 and isinstance(head[0], InputError):  # There is nothing for a model to do.
        if args.output:
            raise head[0]
        output.write(output.render(head))
    elif args.ray:
        from dynapro_allennlp.tracking.ray_job import on_ray

        # Ray prints its notices to stdout, where they would land among the results.
        with redirect_stdout(sys.stderr), on_ray(procedures, output, args) as records:
            _write(records, output, args.output, stdout)
    else:
        tracker = load_for_good(args.model, args.precision, args.cuda_device)
        _write(output.render(tracker.track_procedures(procedures, args.attributes)), output, args.output, stdout)


def _write(records: Iterable[Rendered], output: Output, path: str | None, stdout: TextIO) -> None:
    # Results that scroll by on the terminal are progress enough.
    shown = sys.stderr.isatty() and bool(path or not stdout.isatty())
    with tqdm(records, unit=" procedures", delay=_QUIET_SECONDS, leave=False, disable=not shown) as counted:
        output.write(counted, stdout)


def _following(procedure: Procedure | InputError, names: list[str]) -> Procedure | InputError:
    try:
        return procedure if isinstance(procedure, InputError) else procedure.following(names)
    except InputError as error:
        return error
