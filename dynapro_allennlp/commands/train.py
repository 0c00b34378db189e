"""`allennlp train`, with a default folder that is never overwritten unasked."""

import argparse
import json
import shutil
import sys
from pathlib import Path
from typing import Any

from allennlp.commands.train import Train, train_model_from_args
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.common.params import parse_overrides
from overrides import overrides

from dynapro_allennlp.atomic import SCRATCH
from dynapro_allennlp.commands.subcommand import handle_with, in_place_of, option
from dynapro_allennlp.errors import InputError, Origin, quote
from dynapro_allennlp.formats.reading import one_split
from dynapro_allennlp.framework.compatibility import hide_deprecations
from dynapro_allennlp.framework.stopping import resumable
from dynapro_allennlp.procedure.inference import count_values
from dynapro_allennlp.procedure.labels import FROM_TRAINING_DATA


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
    config = _read_config(args.param_path, args.overrides)
    if run.is_dir() and any(not item.name.endswith(SCRATCH) for item in run.iterdir()):
        # `--recover` deletes nothing, and AllenNLP checks that the config is this run's.
        if not all((run / name).is_file() for name in ("config.json", *(() if args.recover else ["meta.json"]))):
            raise InputError(f"{run} holds files that are no training run; choose another folder with -s FOLDER.")
        if not (args.recover or args.force):
            raise InputError(
                f"{run} holds an earlier run; add --recover to resume it, -s FOLDER to start anew elsewhere, "
                "or --force to delete it and start anew."
            )
    elif args.recover:
        print(f"{run} holds nothing to resume, so training starts from the beginning.", file=sys.stderr)
        args.recover = False
    hide_deprecations()
    args.overrides = _with_classes(config, args.overrides)
    try:
        with resumable(run, "repeat the command with --recover"):
            train_model_from_args(args)
    except (InputError, ConfigurationError):
        # A run that never began must not stand in the way of the corrected command.
        if not args.recover and run.is_dir() and not any(run.glob("*.th")):
            for item in run.iterdir():
                shutil.rmtree(item) if item.is_dir() else item.unlink()
        raise
    if not args.dry_run:
        print(f"The trained model is {run / 'model.tar.gz'}")


def _read_config(path: str, overrides: str) -> dict[str, Any]:
    try:
        return Params.from_file(path, overrides).as_dict(quiet=True)
    except FileNotFoundError:
        raise InputError(
            "there is no such config; give one such as those in training_configs/.", Origin(path)
        ) from None
    except (RuntimeError, ValueError) as error:  # Jsonnet's, and AllenNLP's for an override that fits nowhere.
        raise InputError(
            f"{' '.join(str(error).split())}; correct the config or its overrides.", Origin(path)
        ) from None


def _with_classes(config: dict[str, Any], overrides: str) -> str:
    """Adds overrides that list the classes which the config leaves to the data, so that the archive has them."""
    if FROM_TRAINING_DATA not in json.dumps(config):
        return overrides
    source = config["train_data_path"]
    values, merged = count_values(one_split(source)), parse_overrides(overrides)

    def filled(attribute: dict[str, Any]) -> dict[str, Any]:
        if attribute.get("classes") != FROM_TRAINING_DATA:
            return attribute
        if not values.get(attribute["name"]):
            raise InputError(f"no label gives {quote(attribute['name'])} a value; track another.", Origin(str(source)))
        return attribute | {"classes": sorted(values[attribute["name"]])}

    for key in config.keys() & {"model", "dataset_reader", "validation_dataset_reader"}:
        merged = {name: value for name, value in merged.items() if not f"{name}.".startswith(f"{key}.")}
        merged[key] = config[key] | {"attributes": list(map(filled, config[key]["attributes"]))}
    return json.dumps(merged)
