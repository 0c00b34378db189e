"""Makes AllenNLP's archives of our models self-contained, versioned and free of pickles.

AllenNLP still packs and loads them. The layout is its own, with `weights.th` in the safetensors format, plus the
folder `encoder/` and `dynapro.json`. Archives of other plugins' models hold what AllenNLP gives them.
"""

import gzip
import json
import os
import shutil
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial, update_wrapper
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from dynapro_allennlp.atomic import SCRATCH, replacing
from dynapro_allennlp.errors import InputError, Origin, quote
from dynapro_allennlp.framework.archive_config import confine, guard_imports, plain_config

FORMAT_VERSION = 2  # Version 1 is the same, without the entity finder and `follow_existence`.
ENCODER_FOLDER = "encoder"
MAX_BYTES, _MAX_MEMBERS = 16 * 10**9, 10_000  # Unpacked. A model with a large encoder has 1.5 GB.
_VERSION_FILE = "dynapro.json"
_OUR_MEMBERS = (_VERSION_FILE, "weights.th", f"{ENCODER_FOLDER}/config.json", f"{ENCODER_FOLDER}/tokenizer.json")

PathLike = str | os.PathLike[str]


def mend(archival: Any) -> None:
    """Called with `allennlp.models.archival` before any other module has taken names from it."""
    archival.archive_model = update_wrapper(partial(_archive_model, archival.archive_model), archival.archive_model)
    archival.extracted_archive = extracted_archive
    guard_imports(import_module("allennlp.common").Registrable)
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
    with tempfile.TemporaryDirectory(SCRATCH, ".", run) as scratch, replacing(target) as partial_archive:
        tensors = Path(scratch, "weights").resolve()
        try:
            save_file({name: tensor.contiguous() for name, tensor in read_weights(run / weights).items()}, tensors)
        except SafetensorError as error:
            raise OSError(f"the weights could not be written ({error})") from None
        pack(run, str(tensors), partial_archive, [*(include_in_archive or []), ENCODER_FOLDER, _VERSION_FILE])
    return str(target)


@contextmanager
def _opened(path: PathLike) -> Iterator[tarfile.TarFile]:
    try:
        with tarfile.open(path, "r:gz") as archive:
            yield archive
    except (tarfile.TarError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(
            f"this is not a whole model archive ({error}); give the model.tar.gz that training wrote.",
            Origin(str(path)),
        ) from None


def _members(archive: tarfile.TarFile) -> Iterator[tarfile.TarInfo]:
    """Each is checked before any of it is unpacked."""
    size = 0
    for count, member in enumerate(archive, 1):
        size += member.size
        if size > MAX_BYTES or count > _MAX_MEMBERS:
            raise tarfile.ReadError(f"it unpacks to over {MAX_BYTES / 1e9:g} GB or {_MAX_MEMBERS:,} files")
        if not (member.isfile() or member.isdir()):
            raise tarfile.ReadError(f"{quote(member.name)} is a link or a device")
        yield member


def read_member(path: PathLike, name: str) -> str:
    """The text of one file of an archive."""
    with _opened(path) as archive:
        for member in _members(archive):
            if member.name == name and (file := archive.extractfile(member)):
                return file.read().decode()
        raise tarfile.ReadError(f"it has no {name}")


def read_config(path: PathLike) -> dict[str, Any]:
    with extracted_archive(path) as folder:
        return json.loads(Path(folder, "config.json").read_text())


@contextmanager
def extracted_archive(resolved_archive_file: PathLike, cleanup: bool = True) -> Iterator[str]:
    """As AllenNLP's, but nothing is written outside the folder, and what is damaged or unsafe is named as such."""
    with ExitStack() as stack:
        folder = Path(tempfile.mkdtemp())
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        with _opened(resolved_archive_file) as archive:
            archive.extractall(folder, _members(archive), filter="data")
            archive.fileobj.read(1 << 20)  # gzip tests its checksum only at the end, which is past tar's padding.
            _check_contents(folder, Origin(str(resolved_archive_file)))
        if not cleanup:
            stack.pop_all()
        yield str(folder)


def _check_contents(folder: Path, origin: Origin) -> None:
    if versioned := (folder / _VERSION_FILE).exists():
        _check_version(folder, origin)
    _require(folder, "config.json")
    config = plain_config(folder / "config.json", origin)
    if versioned or (folder / ENCODER_FOLDER).exists() or str(config["model"].get("type")).startswith("dynapro"):
        _require(folder, *_OUR_MEMBERS)
        confine(config, origin)
    (folder / "config.json").write_text(json.dumps(config))


def _require(folder: Path, *names: str) -> None:
    for name in names:
        if not (folder / name).is_file():
            raise tarfile.ReadError(f"it has no {name}")


def _check_version(folder: Path, origin: Origin) -> None:
    try:
        version = json.loads((folder / _VERSION_FILE).read_text())["format_version"]
    except (OSError, ValueError, LookupError, TypeError):
        raise tarfile.ReadError(f"its {_VERSION_FILE} has no format_version") from None
    if version not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            f"the archive has format version {quote(version)} and this release reads up to {FORMAT_VERSION}; "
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
