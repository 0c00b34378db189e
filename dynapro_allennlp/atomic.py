"""Writes a file so that it is either whole or as it was before."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

SCRATCH = ".dynapro-partial"


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yields a scratch path, which takes the place of `path` if the block succeeds."""
    target = Path(path)
    if target.exists() and not target.is_file():
        yield target  # A pipe or a device, such as /dev/stdout, can only be written in place.
        return
    target = target.resolve()
    scratch = target.with_name(f".{target.name}.{os.getpid()}{SCRATCH}")
    try:
        yield scratch
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())  # Or a power cut could leave the new name on an empty file.
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def remove_scratch(folder: Path) -> None:
    """What a killed process left half written."""
    for path in folder.glob(f".*{SCRATCH}"):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
