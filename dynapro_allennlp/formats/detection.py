"""Reads procedures from a file in any of our formats, told apart by content."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, dropwhile, islice, tee
from pathlib import Path

from dynapro_allennlp.errors import InputError, Origin, quote
from dynapro_allennlp.formats.grids import in_grid, read_grids, starts_grid
from dynapro_allennlp.formats.json_lines import read_json_document, read_json_lines
from dynapro_allennlp.formats.leaderboard import has_action, has_step, read_changes, read_sentences
from dynapro_allennlp.formats.lines import HEAD, SEPARATORS, STDIN, Line, Row, read_lines, split_rows
from dynapro_allennlp.formats.records import from_record
from dynapro_allennlp.procedure import Procedure
from dynapro_allennlp.procedure.procedure import LIMITS

_JSON = re.compile(r'\s*(?:\{|\[\s*(?:[{"]|$))')


def read_file(path: str, prose: bool = False) -> Iterator[Procedure | InputError]:
    """With `prose`, a file in no other format is the text of one procedure."""
    every, again = tee(read_lines(path))
    lines = (line for line in every if line.text.strip())
    head = list(islice(lines, HEAD))
    if not head:
        return iter(())
    if prose and _is_prose(path, head):
        return iter([_read_text(again, "1" if path == STDIN else Path(path).name)])
    del again  # Or it would keep every line.
    whole = chain(head, lines)
    first = head[0].text.strip()
    if first.startswith("[") or first == "{":
        return read_json_document(whole)
    if any(line.text.lstrip().startswith("{") for line in head):
        return read_json_lines(whole)
    if rows := _table(head, whole, starts_grid):
        return read_grids(rows)
    if rows := _table(head, whole, _is_change):
        table = list(rows)
        return read_changes(table, any(has_action(row) for row in table[:HEAD]), _sentences_beside(path))
    if _table(head, whole, has_step):
        raise InputError("these are steps with no entities; give the answers.tsv beside it.", head[0].origin)
    raise InputError(
        f"{quote(head[0].checked())} starts no format that DynaPro reads; "
        "give JSON Lines, recipes, a ProPara grid or a leaderboard file.",
        head[0].origin,
    )


def _is_prose(path: str, head: list[Line]) -> bool:
    """A sentence can look like a row of commas, so only a name or tabs mark a table."""
    if Path(path).suffix.lower() in (".json", ".jsonl", ".tsv", ".csv") or _JSON.match(head[0].text):
        return False
    if any(line.text.lstrip().startswith('{"') for line in head):
        return False
    return not any(starts_grid(row) or _is_change(row) for row in split_rows(head, "\t"))


def _read_text(lines: Iterator[Line], identifier: str) -> Procedure | InputError:
    parts, size = [], 0
    try:
        for line in lines:
            parts.append(line.checked() + line.ending)
            if (size := size + len(parts[-1])) > LIMITS["characters"]:
                break  # It is refused below.
        return from_record({"text": "".join(parts)}, identifier, Origin(line.origin.file))
    except InputError as error:
        return error


def _is_change(row: Row) -> bool:
    return has_step(row) and (has_action(row) or len(row.cells) >= 5)


def _table(head: list[Line], lines: Iterator[Line], is_first: Callable[[Row], bool]) -> Iterator[Row] | None:
    """The rows from the first that `is_first` accepts, under whichever separator gives one.

    Only a title or a header may come before it. A row of data there is never skipped, however malformed.
    """
    for separator in SEPARATORS:
        if first := next(filter(is_first, split_rows(head, separator)), None):
            return dropwhile(partial(_is_title, first), split_rows(lines, separator))
    return None


def _is_title(first: Row, row: Row) -> bool:
    same_id = row.cells[0].strip() == first.cells[0].strip() and len(row.cells) > 1
    return not (same_id or has_step(row) or has_action(row) or in_grid(row))


def _sentences_beside(path: str) -> dict[str, tuple[str, ...]]:
    """The leaderboard keeps the text of answers.tsv in sentences.tsv."""
    sentences = Path(path).with_name("sentences.tsv")
    if Path(path).name.lower() != "answers.tsv" or not sentences.is_file():
        return {}
    lines = list(read_lines(str(sentences)))
    return read_sentences(_table([line for line in lines if line.text.strip()][:HEAD], iter(lines), has_step) or ())
