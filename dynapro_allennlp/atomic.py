"""Writes a file so that it is either whole or as it was before."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yields a scratch path, which takes the place of `path` if the block succeeds."""
    target = Path(path)
    if target.exists() and not target.is_file():
        yield target  # A pipe or a device, such as /dev/stdout, can only be written in place.
        return
    target = target.resolve()
    scratch = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)
