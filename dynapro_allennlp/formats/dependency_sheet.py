"""A CSV export of the spreadsheet of ProPara's annotated action dependencies."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from dynapro_allennlp.errors import InputError, Origin, quote
from dynapro_allennlp.formats.leaderboard import SPELT_OUT
from dynapro_allennlp.formats.lines import HEAD, SEPARATORS, Line, Row, read_lines
from dynapro_allennlp.procedure import CREATE, DESTROY, MOVE, NOWHERE, UNKNOWN
from dynapro_allennlp.procedure.dependencies import Dependency

COLUMNS = ("PID", "StepNo", "EnabledStepNo", "State Change", "Entity", "FromLoc", "ToLoc")
_STEP = re.compile(r"[a-z ]*([0-9]{1,9})(\.0*)?", re.IGNORECASE)


def read_dependency_sheet(path: str) -> dict[str, list[Dependency]]:
    """The edges of each paragraph. A row with no enabled step lists a step that has none."""
    lines = list(read_lines(path))
    for separator in SEPARATORS:
        rows = _rows(lines, separator)
        for header in islice(rows, HEAD):
            names = [_plain(cell) for cell in header.cells]
            if all(_plain(column) in names for column in COLUMNS):
                return _edges(rows, [names.index(_plain(column)) for column in COLUMNS])
    raise InputError(f"no header row has the columns {', '.join(COLUMNS)}; export the whole sheet.", Origin(path))


def _plain(name: str) -> str:
    return "".join(name.lower().split())


def _rows(lines: list[Line], separator: str) -> Iterator[Row]:
    """A quoted cell may run over several lines."""
    reader = csv.reader((line.checked() + "\n" for line in lines), delimiter=separator)
    try:
        yield from (Row(lines[reader.line_num - 1].origin, cells) for cells in reader if any(map(str.strip, cells)))
    except csv.Error as error:
        raise InputError(
            f"this is not a row of a table ({error}); mend it.", lines[reader.line_num - 1].origin
        ) from None


def _edges(rows: Iterator[Row], positions: list[int]) -> dict[str, list[Dependency]]:
    paragraphs: dict[str, list[Dependency]] = {}
    for row in rows:
        paragraph, step, enabled, change, entity, *places = (row.cell(position).strip() for position in positions)
        if not paragraph:
            raise InputError("the PID is empty; give every row its paragraph's id.", row.origin)
        edges = paragraphs.setdefault(paragraph.removesuffix(".0"), [])  # A data frame may write 7 as 7.0.
        if enabled in ("", NOWHERE):
            continue
        kind = change.lower()
        if kind not in (CREATE, MOVE, DESTROY) or not entity:
            raise InputError(
                f"the change is {quote(change)} of {quote(entity)}; give CREATE, MOVE or DESTROY and an entity.",
                row.origin,
            )
        before, after = (SPELT_OUT.get(place.lower(), place or UNKNOWN) for place in places)
        before, after = NOWHERE if kind == CREATE else before, NOWHERE if kind == DESTROY else after
        edges.append(Dependency(_step(step, row), _step(enabled, row), entity, kind, before, after))
    return paragraphs


def _step(cell: str, row: Row) -> int:
    if not (found := _STEP.fullmatch(cell)):
        raise InputError(f"the step is {quote(cell)}; make it a whole number from 1.", row.origin)
    return int(found[1])
