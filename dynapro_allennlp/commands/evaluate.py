"""`allennlp evaluate`, which prints its result."""

import argparse
import json
from typing import Any, Dict

from allennlp.commands.evaluate import Evaluate, evaluate_from_args
from allennlp.common.params import parse_overrides
from allennlp.evaluation import Evaluator, SimpleEvaluator
from allennlp.models import Model
from overrides import overrides

from dynapro_allennlp.cli import DEPENDENCIES_HELP
from dynapro_allennlp.commands.subcommand import handle_with, in_place_of, quieten
from dynapro_allennlp.errors import require_archive
from dynapro_allennlp.formats.dependency_sheet import read_dependency_sheet
from dynapro_allennlp.formats.json_lines import json_line
from dynapro_allennlp.models.procedure_model import ProcedureModel


@in_place_of("evaluate")
class EvaluateAndPrint(Evaluate):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        subparser = super().add_subparser(parser)
        subparser.add_argument("--dependencies", metavar="CSV", help=DEPENDENCIES_HELP)
        return handle_with(subparser, _evaluate)


@Evaluator.register("procedures")
class ProcedureEvaluator(SimpleEvaluator):
    """Fills `--predictions-output-file` with the lines that `predict` writes, not with tensors."""

    @overrides(check_signature=False)
    def __call__(self, model: Model, *args: Any, **kwargs: Any) -> Dict[str, Any]:
        if isinstance(model, ProcedureModel):
            self.batch_serializer: Any = _lines
        return super().__call__(model, *args, **kwargs)


def _lines(batch: Any, output: dict[str, Any], *args: Any, **kwargs: Any) -> str:
    return "".join(map(json_line, output["procedures"])).removesuffix("\n")  # AllenNLP adds the last.


Evaluator.default_implementation = "procedures"


def _evaluate(args: argparse.Namespace) -> None:
    quieten()
    require_archive(args.archive_file)
    if args.dependencies:
        read_dependency_sheet(args.dependencies)  # A fault in it should not wait for the predictions.
        metric = {"type": "propara_scores", "dependencies": args.dependencies}
        args.overrides = json.dumps(parse_overrides(args.overrides) | {"model.metrics.0": metric})
    print(json.dumps(evaluate_from_args(args), indent=2))
