"""`allennlp predict`, which reads all our formats, batches by default and writes nothing but results."""

import argparse
import json

from allennlp.commands.predict import Predict, _get_predictor, _PredictManager
from overrides import overrides

from dynapro_allennlp.commands.subcommand import handle_with, in_place_of, option, quieten
from dynapro_allennlp.destination import FORMATS, check_output, format_for
from dynapro_allennlp.errors import InputError, require_archive
from dynapro_allennlp.formats.reading import stream_procedures
from dynapro_allennlp.framework.precision import PRECISIONS
from dynapro_allennlp.predictors.procedure_predictor import BATCH_SIZE, ProcedurePredictor
from dynapro_allennlp.views.output import Output


@in_place_of("predict")
class PredictProcedures(Predict):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        subparser = super().add_subparser(parser)
        batch_size = option(subparser, "batch_size")
        batch_size.default, batch_size.help = None, f"how many procedures to track at once (default = {BATCH_SIZE})"
        subparser.add_argument(
            "--format",
            choices=FORMATS,
            help="as for `dynapro track` (default = json, or what the output file's name ends in)",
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
    output = Output(args.format or format_for(args.output_file, "json"), args.output_file, echo=not args.silent)
    results = predictor.track(stream_procedures(args.input_file), args.batch_size or BATCH_SIZE)
    output.write(output.render(results))


def _check(args: argparse.Namespace) -> None:
    require_archive(args.archive_file)
    if args.batch_size is not None and args.batch_size < 1:
        raise InputError(f"--batch-size is {args.batch_size}; make it 1 or more.")
    if args.silent and not args.output_file:
        raise InputError("--silent would leave no output; add --output-file FILE.")
    if args.output_file:
        check_output("--output-file", args.output_file, [args.input_file, args.archive_file])
