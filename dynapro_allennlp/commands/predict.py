"""`allennlp predict`, which reads all our formats, batches by default and writes nothing but results."""

import argparse
import json
import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from allennlp.commands.predict import Predict, _get_predictor, _PredictManager
from overrides import overrides

from dynapro_allennlp.atomic import replacing
from dynapro_allennlp.commands.subcommand import handle_with, in_place_of, option, quieten, require_archive
from dynapro_allennlp.errors import InputError
from dynapro_allennlp.formats.json_lines import json_line
from dynapro_allennlp.formats.leaderboard import leaderboard_rows
from dynapro_allennlp.formats.reading import stream_procedures
from dynapro_allennlp.framework.precision import PRECISIONS
from dynapro_allennlp.predictors.procedure_predictor import BATCH_SIZE, ProcedurePredictor
from dynapro_allennlp.procedure import Procedure
from dynapro_allennlp.views.table import table

_FORMATS: dict[str, Callable[[Procedure], str]] = {"json": json_line, "tsv": leaderboard_rows, "table": table}


@in_place_of("predict")
class PredictProcedures(Predict):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        subparser = super().add_subparser(parser)
        batch_size = option(subparser, "batch_size")
        batch_size.default, batch_size.help = None, f"how many procedures to track at once (default = {BATCH_SIZE})"
        subparser.add_argument(
            "--format",
            choices=_FORMATS,
            help="JSON Lines, a leaderboard file or a table to read (default = json, or tsv for a .tsv output file)",
        )
        subparser.add_argument(
            "--precision",
            choices=PRECISIONS,
            help="of dynapro_fast's encoder (default = auto: bf16 where that is faster and safe, or else fp32)",
        )
        return handle_with(subparser, _predict)


def _predict(args: argparse.Namespace) -> None:
    quieten()
    _check(args)
    if args.precision:
        args.predictor_args = json.dumps(json.loads(args.predictor_args or "{}") | {"precision": args.precision})
    predictor = _get_predictor(args)
    if not isinstance(predictor, ProcedurePredictor):  # Another plugin's model.
        options = args.batch_size or 1, not args.silent, args.use_dataset_reader, args.multitask_head
        _PredictManager(predictor, args.input_file, args.output_file, *options).run()
        return
    name = args.format or ("tsv" if str(args.output_file).lower().endswith(".tsv") else "json")
    results = predictor.track(stream_procedures(args.input_file), args.batch_size or BATCH_SIZE)
    failures = 0
    with ExitStack() as stack:
        outputs = [] if args.silent else [sys.stdout]
        if args.output_file:
            scratch = stack.enter_context(replacing(args.output_file))
            outputs.append(stack.enter_context(scratch.open("w", encoding="utf-8")))
        for result in results:
            try:
                if isinstance(result, InputError):
                    raise result
                text = _FORMATS[name](result)
            except InputError as error:
                failures += 1
                print(f"error: {error}", file=sys.stderr)
                text = json_line(error) if name == "json" else ""
            for output in outputs:
                output.write(text)
    if failures:
        sys.exit(1)


def _check(args: argparse.Namespace) -> None:
    require_archive(args.archive_file)
    if args.batch_size is not None and args.batch_size < 1:
        raise InputError(f"--batch-size is {args.batch_size}; make it 1 or more.")
    if args.silent and not args.output_file:
        raise InputError("--silent would leave no output; add --output-file FILE.")
    if args.output_file:
        output = Path(args.output_file)
        if output.is_dir() or not output.parent.is_dir():
            raise InputError(f"--output-file is {args.output_file!r}; name a file in a folder that exists.")
        for source in (args.input_file, args.archive_file):
            if output.is_file() and os.path.exists(source) and output.samefile(source):
                raise InputError(f"--output-file would replace the input {source!r}; choose another name.")
