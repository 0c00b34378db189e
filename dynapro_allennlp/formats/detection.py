"""Reads procedures from a file in any of our formats, told apart by content."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, dropwhile, islice
from pathlib import Path

from dynapro_allennlp.errors import InputError, quote
from dynapro_allennlp.formats.grids import in_grid, read_grids, starts_grid
from dynapro_allennlp.formats.json_lines import read_json_document, read_json_lines
from dynapro_allennlp.formats.leaderboard import has_action, has_step, read_changes, read_sentences
from dynapro_allennlp.formats.lines import Line, Row, read_lines, split_rows
from dynapro_allennlp.procedure import Procedure

_HEAD = 10  # How many lines may pass before a table's first row.


def read_file(path: str) -> Iterator[Procedure | InputError]:
    lines = (line for line in read_lines(path) if line.text.strip())
    head = list(islice(lines, _HEAD))
    if not head:
        return iter(())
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
        return read_changes(table, any(has_action(row) for row in table[:_HEAD]), _sentences_beside(path))
    if _table(head, whole, has_step):
        raise InputError("these are steps with no entities; give the answers.tsv beside it.", head[0].origin)
    raise InputError(
        f"{quote(head[0].checked())} starts no format that DynaPro reads; "
        "give JSON Lines, recipes, a ProPara grid or a leaderboard file.",
        head[0].origin,
    )


def _is_change(row: Row) -> bool:
    return has_step(row) and (has_action(row) or len(row.cells) >= 5)


def _table(head: list[Line], lines: Iterator[Line], is_first: Callable[[Row], bool]) -> Iterator[Row] | None:
    """The rows from the first that `is_first` accepts, under whichever separator gives one.

    Only a title or a header may come before it. A row of data there is never skipped, however malformed.
    """
    for separator in "\t,;":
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
    return read_sentences(_table([line for line in lines if line.text.strip()][:_HEAD], iter(lines), has_step) or ())
