"""The steps of `dynapro train`, in order. AllenNLP is imported only once the quick checks have passed."""

import argparse
import json
import os
import sys
from collections.abc import Sequence
from typing import Any

from dynapro_allennlp.errors import InputError, printable
from dynapro_allennlp.formats.reading import unmixed
from dynapro_allennlp.formats.records import to_labelled_record
from dynapro_allennlp.procedure import Attribute, Procedure
from dynapro_allennlp.procedure.labels import Labels
from dynapro_allennlp.scoring.scores import score
from dynapro_allennlp.training.attributes import describe, infer_attributes
from dynapro_allennlp.training.data import faults, hold_out, read_labelled, unmatched_labels
from dynapro_allennlp.training.folder import OutputFolder
from dynapro_allennlp.views.scores import attribute_table

Results = list[Procedure | InputError]


def train(args: argparse.Namespace) -> None:
    folder = OutputFolder(args.out, args.force, filter(None, [args.data, args.dev, args.start_from]))
    data, dev = read_labelled(args.data), read_labelled(args.dev) if args.dev else []
    if not (usable := list(unmixed(_good(data), args.data))):
        _refuse([error for error in data + dev if isinstance(error, InputError)])

    _silence_libraries()
    from allennlp.commands.train import train_model_from_file

    from dynapro_allennlp.framework.compatibility import hide_deprecations
    from dynapro_allennlp.framework.stopping import resumable
    from dynapro_allennlp.predictors.procedure_predictor import ProcedurePredictor
    from dynapro_allennlp.training.config import base_config, set_attributes, set_schedule

    config = base_config(args.encoder, args.start_from)
    known = Labels(config["model"]["attributes"]).attributes if args.start_from else []
    attributes = infer_attributes(usable, known, args.classes, args.spans)
    set_attributes(config, attributes)
    reader = _reader(config, open_classes=bool(dev))
    _refuse(list(faults(data + dev, reader)))
    training, held_out = (usable, _good(dev)) if dev else hold_out(usable, args.seed)
    _check_apart(training, held_out, attributes)
    _report(training, held_out, attributes, known)

    set_schedule(config, len(training), args.epochs, args.seed)
    config |= {"train_data_path": str(folder.train.resolve()), "validation_data_path": str(folder.dev.resolve())}
    files = {
        folder.config: json.dumps(config, indent=2) + "\n",
        folder.train: _lines(training),
        folder.dev: _lines(held_out),
    }
    if resumed := folder.begin(files):
        _say(f"Resuming the unfinished training in {folder.path}.")
    hide_deprecations()
    with resumable(folder.run, "repeat the command"):
        model: Any = train_model_from_file(folder.config, folder.run, recover=resumed)
    predicted: Any = ProcedurePredictor(model, reader, precision="fp32").track(held_out)
    scores = score(list(zip(predicted, held_out, strict=True)))
    folder.finish(json.dumps(scores, indent=2) + "\n")
    print(f"Scores on the {len(held_out):,} held-out procedures, which also chose the epoch.")
    print(f"A model that predicts no change has a change F1 of 0.\n\n{attribute_table(scores['attributes'])}\n")
    print(f"The trained model is {folder.model}")


def _silence_libraries() -> None:
    quiet = {"ALLENNLP_LOG_LEVEL": "ERROR", "TQDM_DISABLE": "1", "TRANSFORMERS_VERBOSITY": "error"}
    for name, value in quiet.items():
        os.environ.setdefault(name, value)


def _reader(config: dict[str, Any], open_classes: bool) -> Any:
    """A dev file may have a class that training lacks. That counts against the model, and is no fault."""
    from allennlp.common import Params
    from allennlp.common.plugins import import_plugins
    from allennlp.data import DatasetReader

    import_plugins()
    config["dataset_reader"]["open_classes"] = open_classes
    return DatasetReader.from_params(Params(json.loads(json.dumps(config["dataset_reader"]))))


def _good(results: Results) -> list[Procedure]:
    return [result for result in results if isinstance(result, Procedure)]


def _refuse(errors: list[InputError]) -> None:
    for error in errors:
        _say(f"error: {error}")
    if errors:
        raise InputError(f"{len(errors):,} of the records cannot be used, so nothing was trained; mend those above.")


def _check_apart(training: list[Procedure], held_out: list[Procedure], attributes: Sequence[Attribute]) -> None:
    """The scores must be of the trained attributes, on text that training never saw."""
    names, texts = {attribute.name for attribute in attributes}, {procedure.steps for procedure in training}
    errors = []
    for procedure in held_out:
        if procedure.steps in texts:
            errors.append(procedure.error("is also in the training data; remove it from one of the files"))
        elif names.isdisjoint(timeline.attribute for timeline in procedure.labelled):
            errors.append(procedure.error("labels no attribute that the training data does; label one, or remove it"))
    _refuse(errors)


def _report(
    training: list[Procedure], held_out: list[Procedure], attributes: Sequence[Attribute], known: Sequence[Attribute]
) -> None:
    for warning in unmatched_labels(training + held_out, attributes):
        _say(f"warning: {warning}")
    _say("Attributes (to choose otherwise, add --classes NAME or --spans NAME):")
    for attribute in attributes:
        _say(f"  {describe(attribute)}")
    for attribute in known:
        if attribute.name not in (other.name for other in attributes):
            _say(f"  {describe(attribute)}, kept as it is")
    _say(f"Training on {len(training):,} procedures, with {len(held_out):,} held out.")


def _lines(procedures: list[Procedure]) -> str:
    return "".join(json.dumps(to_labelled_record(procedure), ensure_ascii=False) + "\n" for procedure in procedures)


def _say(line: str) -> None:
    print(printable(line), file=sys.stderr)
