"""Makes AllenNLP's archives of our models self-contained, versioned and free of pickles.

AllenNLP still packs and loads them. The layout is its own, with `weights.th` in the safetensors format, plus the
folder `encoder/` and `dynapro.json`. Archives of other plugins' models hold what AllenNLP gives them.
"""

import json
import os
import shutil
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial, update_wrapper
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from dynapro_allennlp.atomic import replacing
from dynapro_allennlp.errors import InputError, Origin, quote

FORMAT_VERSION = 1
ENCODER_FOLDER = "encoder"
_VERSION_FILE = "dynapro.json"

PathLike = str | os.PathLike[str]


def mend(archival: Any) -> None:
    """Called with `allennlp.models.archival` before any other module has taken names from it."""
    archival.archive_model = update_wrapper(partial(_archive_model, archival.archive_model), archival.archive_model)
    archival.extracted_archive = _extracted_archive
    # Deflating weights saves under a tenth of their size, and costs half a minute to pack and seconds at every load.
    archival.tarfile = SimpleNamespace(open=partial(tarfile.open, compresslevel=0))


def _archive_model(
    pack: Any,
    serialization_dir: PathLike,
    weights: str = "best.th",
    archive_path: PathLike | None = None,
    include_in_archive: list[str] | None = None,
) -> str:
    run = Path(serialization_dir)
    if not (run / ENCODER_FOLDER).is_dir():
        return pack(serialization_dir, weights, archive_path, include_in_archive)
    target = Path(archive_path or run)
    if target.is_dir():
        target /= "model.tar.gz"
    (run / _VERSION_FILE).write_text(json.dumps({"format_version": FORMAT_VERSION}))
    with tempfile.TemporaryDirectory(dir=run) as scratch, replacing(target) as partial_archive:
        tensors = Path(scratch, "weights").resolve()
        save_file({name: tensor.contiguous() for name, tensor in read_weights(run / weights).items()}, tensors)
        pack(run, str(tensors), partial_archive, [*(include_in_archive or []), ENCODER_FOLDER, _VERSION_FILE])
    return str(target)


@contextmanager
def _opened(path: PathLike) -> Iterator[tarfile.TarFile]:
    try:
        with tarfile.open(path, "r:gz") as archive:
            yield archive
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise InputError(
            f"this is not a whole model archive ({error}); give the model.tar.gz that training wrote.",
            Origin(str(path)),
        ) from None


def read_member(path: PathLike, name: str) -> str:
    """The text of one file of an archive."""
    with _opened(path) as archive:
        for member in archive:
            if member.name == name and member.isfile() and (file := archive.extractfile(member)):
                return file.read().decode()
        raise tarfile.ReadError(f"it has no {name}")


@contextmanager
def _extracted_archive(resolved_archive_file: PathLike, cleanup: bool = True) -> Iterator[str]:
    """As AllenNLP's, but nothing is written outside the folder, and a damaged archive is named as such."""
    with ExitStack() as stack:
        folder = tempfile.mkdtemp()
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        with _opened(resolved_archive_file) as archive:
            archive.extractall(folder, filter="data")
            if not Path(folder, "config.json").is_file():
                raise tarfile.ReadError("it has no config.json")
        _check_version(Path(folder), Origin(str(resolved_archive_file)))
        if not cleanup:
            stack.pop_all()
        yield folder


def _check_version(folder: Path, origin: Origin) -> None:
    if (folder / _VERSION_FILE).is_file():
        version = json.loads((folder / _VERSION_FILE).read_text())["format_version"]
        if version != FORMAT_VERSION:
            raise InputError(
                f"the archive has format version {quote(version)} and this release reads {FORMAT_VERSION}; "
                "upgrade DynaPro.",
                origin,
            )


def read_weights(path: PathLike) -> dict[str, torch.Tensor]:
    """An archive's weights, or those of a run's own checkpoint, which torch writes as a zip file."""
    with open(path, "rb") as file:
        from_checkpoint = file.read(4) == b"PK\x03\x04" and Path(path).name != "weights.th"
    try:
        return torch.load(path, map_location="cpu", weights_only=True) if from_checkpoint else load_file(path)
    except SafetensorError as error:
        raise InputError(f"the weights cannot be read ({error}); give the model.tar.gz that training wrote.") from None
