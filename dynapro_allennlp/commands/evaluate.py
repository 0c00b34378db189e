"""`allennlp evaluate`, which prints its result."""

import argparse
import json

from allennlp.commands.evaluate import Evaluate, evaluate_from_args
from overrides import overrides

from dynapro_allennlp.commands.subcommand import handle_with, in_place_of, quieten, require_archive


@in_place_of("evaluate")
class EvaluateAndPrint(Evaluate):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        return handle_with(super().add_subparser(parser), _evaluate)


def _evaluate(args: argparse.Namespace) -> None:
    quieten()
    require_archive(args.archive_file)
    print(json.dumps(evaluate_from_args(args), indent=2))
