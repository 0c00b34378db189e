"""Reads procedures from whatever a user names: a file, a folder, or a public data set."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from dynapro_allennlp.errors import InputError, Origin, quote
from dynapro_allennlp.formats import public_data
from dynapro_allennlp.formats.detection import read_file
from dynapro_allennlp.formats.openpi import ANSWERS_FILE, QUESTIONS_FILE, read_openpi
from dynapro_allennlp.procedure import Procedure

Source = str | os.PathLike[str]
Results = Iterator[Procedure | InputError]


def read_procedures(source: Source) -> list[Procedure]:
    """Every procedure of a source. The first bad record raises `InputError`."""
    return list(_raising(stream_procedures(source)))


def one_split(sources: Source | list[Source]) -> Iterator[Procedure]:
    """Streams procedures to train or validate on, from a source or a list of them."""
    for source in sources if isinstance(sources, list) else [sources]:
        yield from unmixed(_raising(stream_procedures(source)), source)


def unmixed(procedures: Iterable[Procedure], source: Source) -> Iterator[Procedure]:
    """Refuses a mix of a corpus's splits, which would leak one into another."""
    splits: set[str] = set()
    for procedure in procedures:
        splits.update(filter(None, [procedure.split]))
        if len(splits) > 1:
            raise InputError(
                f"this mixes the splits {quote(sorted(splits))}; name one, as in {os.fspath(source)}:train.",
                Origin(os.fspath(source)),
            )
        yield procedure


def _raising(results: Results) -> Iterator[Procedure]:
    for result in results:
        if isinstance(result, InputError):
            raise result
        yield result


def stream_procedures(source: Source, prose: bool = False) -> Results:
    """Gives a bad record's error in its place. Raises when the source as a whole cannot be read.

    A source is a path, `-` for standard input, or a split such as `propara:dev`, `openpi:dev` or `recipes/:dev`.
    With `prose`, a file of plain text is one procedure.
    """
    path = os.fspath(source)
    results = _read(path, prose)
    first = next(results, None)
    if first is None:
        raise InputError("the file is empty; give it at least one procedure.", Origin(path))
    return chain([first], results)


def stream_or_error(source: Source, prose: bool) -> Results:
    """For one source among several: if it cannot be read as a whole, its error stands in its place."""
    try:
        yield from stream_procedures(source, prose)
    except InputError as error:
        yield error


def _read(path: str, prose: bool = False) -> Results:
    name, _, split = path.rpartition(":")
    if name in ("propara", "openpi"):
        return _public(name, split)
    if name and not os.path.exists(path) and (os.path.exists(name) or split in public_data.SPLITS):
        return _in_split(_read(name), name, split.lower())
    if os.path.isdir(path):
        return _folder(Path(path), prose)
    if Path(path).name in (ANSWERS_FILE, QUESTIONS_FILE):
        return _openpi(Path(path).parent)
    return read_file(path, prose)


def _public(name: str, split: str) -> Results:
    if split not in public_data.SPLITS:
        raise InputError(f"{name} has no split {quote(split)}; use {name}:train, {name}:dev or {name}:test.")
    if name == "propara":
        return read_file(public_data.PROPARA.fetch(public_data.GRIDS.format(split)))
    answers, questions = (file.format(split) for file in (public_data.ANSWERS, public_data.QUESTIONS))
    return read_openpi(public_data.OPENPI.fetch(answers), public_data.OPENPI.fetch(questions))


def _openpi(folder: Path) -> Results:
    return read_openpi(str(folder / ANSWERS_FILE), str(folder / QUESTIONS_FILE))


def _folder(folder: Path, prose: bool) -> Results:
    if (folder / "answers.tsv").exists():
        yield from read_file(str(folder / "answers.tsv"))
    elif (folder / ANSWERS_FILE).exists():
        yield from _openpi(folder)
    else:
        endings = (".json", ".jsonl", *((".txt", ".md") if prose else ()))
        names = sorted(name for name in os.listdir(folder) if name.lower().endswith(endings) and name[0] != ".")
        if not names:
            raise InputError(
                f"the folder has no answers.tsv, {ANSWERS_FILE} or {' or '.join(endings)} files; give a file.",
                Origin(str(folder)),
            )
        for name in names:
            yield from stream_or_error(folder / name, prose)


def _in_split(results: Results, name: str, split: str) -> Results:
    seen = set()
    for result in results:
        if isinstance(result, Procedure):
            seen.add(result.split)
        if isinstance(result, InputError) or result.split == split:
            yield result
    if split not in seen:
        others = sorted(filter(None, seen))
        remedy = f"use one of {quote(others)}" if others else f"leave out :{split}"
        raise InputError(f"no record is in the split {quote(split)}; {remedy}.", Origin(name))
