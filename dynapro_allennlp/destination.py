"""Where a command's results go, and in which format. Checked before any work is done."""

import os
from collections.abc import Iterable
from pathlib import Path

from dynapro_allennlp.errors import InputError

FORMATS = ("table", "json", "tsv", "csv", "html")
_BY_SUFFIX = {".json": "json", ".jsonl": "json", ".tsv": "tsv", ".csv": "csv", ".html": "html", ".htm": "html"}


def format_for(path: str | None, default: str) -> str:
    return _BY_SUFFIX.get(Path(path or "").suffix.lower(), default)


def check_output(option: str, path: str, inputs: Iterable[str | None]) -> None:
    output = Path(path)
    if output.is_dir() or not output.parent.is_dir():
        raise InputError(f"{option} is {path!r}; name a file in a folder that exists.")
    for source in filter(None, inputs) if output.is_file() else ():
        if source == "-":
            same = os.path.samestat(output.stat(), os.fstat(0))
        else:
            same = os.path.exists(source) and (output.samefile(source) or output.parent.samefile(source))
        if same:
            raise InputError(f"{option} would replace the input {source!r}; choose another name.")
