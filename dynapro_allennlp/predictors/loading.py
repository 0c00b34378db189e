"""Loads an archive without AllenNLP's search for plugins, which runs whatever the current folder names."""

from contextlib import nullcontext
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.common.file_utils import cached_path
from allennlp.models import load_archive

from dynapro_allennlp.errors import InputError, Origin
from dynapro_allennlp.framework.archive import ENCODER_FOLDER, extracted_archive
from dynapro_allennlp.models.procedure_model import ProcedureModel
from dynapro_allennlp.predictors.procedure_predictor import ProcedurePredictor


def load_predictor(path: str, precision: str, cuda_device: int) -> ProcedurePredictor:
    if cuda_device >= torch.cuda.device_count() and cuda_device >= 0:
        raise InputError(f"there is no GPU number {cuda_device} here; leave the device out to use the CPU.")
    for name in ("dataset_readers", "decoding", "metrics", "models", "modules"):
        package = import_module(f"dynapro_allennlp.{name}")
        for module in iter_modules(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    foreign = InputError("this model does not track procedures; give one that DynaPro trained.", Origin(path))
    local = Path(cached_path(path))
    try:
        with nullcontext(str(local)) if local.is_dir() else extracted_archive(local) as folder:
            if not Path(folder, ENCODER_FOLDER).is_dir():  # Told before any of its parts is built.
                raise foreign
            archive = load_archive(folder, cuda_device)
    except ConfigurationError as error:
        reason = str(error).splitlines()[0].split(". ")[0]
        raise InputError(
            f"this model cannot be built ({reason}); give one that DynaPro trained.", Origin(path)
        ) from None
    if not isinstance(archive.model, ProcedureModel):
        raise foreign
    return ProcedurePredictor(archive.model, archive.validation_dataset_reader, precision=precision)
