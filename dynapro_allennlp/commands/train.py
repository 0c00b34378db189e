"""`allennlp train`, with a default folder that is never overwritten unasked."""

import argparse
import shutil
import warnings
from pathlib import Path

from allennlp.commands.train import Train, train_model_from_args
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from overrides import overrides

from dynapro_allennlp.commands.subcommand import handle_with, in_place_of, option
from dynapro_allennlp.errors import InputError, Origin


@in_place_of("train")
class TrainIntoRuns(Train):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        subparser = super().add_subparser(parser)
        folder = option(subparser, "serialization_dir")
        folder.required = False
        folder.help = f"{folder.help} (default = runs/<config name>)"
        return handle_with(subparser, _train)


def _train(args: argparse.Namespace) -> None:
    run = Path(args.serialization_dir or Path("runs", Path(args.param_path).stem))
    args.serialization_dir = str(run)
    _check_config(args.param_path, args.overrides)
    if run.is_dir() and any(run.iterdir()):
        if not all((run / name).is_file() for name in ("config.json", "meta.json")):
            raise InputError(f"{run} holds files that are no training run; choose another folder with -s FOLDER.")
        if not (args.recover or args.force):
            raise InputError(
                f"{run} holds an earlier run; add --recover to resume it, -s FOLDER to start anew elsewhere, "
                "or --force to delete it and start anew."
            )
    warnings.filterwarnings("ignore", category=FutureWarning, module="allennlp")  # Of torch calls that it alone makes.
    try:
        train_model_from_args(args)
    except (InputError, ConfigurationError):
        # A run that never began must not stand in the way of the corrected command.
        if not args.recover and run.is_dir() and not any(run.glob("*.th")):
            for item in run.iterdir():
                shutil.rmtree(item) if item.is_dir() else item.unlink()
        raise
    if not args.dry_run:
        print(f"The trained model is {run / 'model.tar.gz'}")


def _check_config(path: str, overrides: str) -> None:
    try:
        Params.from_file(path, overrides)
    except FileNotFoundError:
        raise InputError(
            "there is no such config; give one such as those in training_configs/.", Origin(path)
        ) from None
    except (RuntimeError, ValueError) as error:  # Jsonnet's, and AllenNLP's for an override that fits nowhere.
        raise InputError(
            f"{' '.join(str(error).split())}; correct the config or its overrides.", Origin(path)
        ) from None
