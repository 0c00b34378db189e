"""ProPara's grids: a header row of entities, then rows of states and of steps in turn."""

import re
from collections.abc import Iterable, Iterator

from more_itertools import split_before

from dynapro_allennlp.errors import InputError, quote
from dynapro_allennlp.formats.lines import Row
from dynapro_allennlp.procedure import LOCATION, Entity, Procedure, Timeline

_ADD_HEADER = "start each grid with a row of id, SID, PARTICIPANTS and its entities"
_LABEL = re.compile(r"\s*(state|event)\d+\s*", re.IGNORECASE)
_TOPIC = re.compile(r"\s*prompt:\s*(.*)", re.IGNORECASE)


def starts_grid(row: Row) -> bool:
    return row.cell(1).strip().lower() == "sid" and row.cell(2).strip().lower() == "participants"


def in_grid(row: Row) -> bool:
    return starts_grid(row) or bool(_LABEL.fullmatch(row.cell(1)))


def read_grids(rows: Iterable[Row]) -> Iterator[Procedure | InputError]:
    for header, *body in split_before(rows, starts_grid):
        try:
            yield _read_grid(header, body)
        except InputError as error:
            yield error


def _read_grid(header: Row, body: list[Row]) -> Procedure:
    if not starts_grid(header):
        raise InputError(f"{quote(header.cells)} has no header above it; {_ADD_HEADER}.", header.origin)
    identifier, names = header.cells[0].strip(), [name.strip() for name in header.cells[3:]]
    topic = None
    steps: list[str] = []
    states: list[Row] = []
    for row in body:
        expected = f"state{len(states) + 1}" if len(states) == len(steps) else f"event{len(steps) + 1}"
        if row.cells[0].strip() != identifier:
            raise InputError(
                f"the id {quote(row.cells[0])} is inside the grid of {quote(identifier)}; {_ADD_HEADER}.",
                row.origin,
            )
        if not states and (prompt := _TOPIC.match(row.cell(2))):
            topic = prompt[1].strip()
        elif row.cell(1).strip().lower() != expected:
            raise InputError(f"found {quote(row.cell(1))} where {expected} belongs; add or renumber it.", row.origin)
        elif len(states) == len(steps):
            states.append(row)
        else:
            steps.append(row.cell(2))
    timelines = []
    if any(row.cells[3:] for row in states):  # A grid with no state filled in is a procedure to track.
        columns = zip(*(_values(row, len(names)) for row in states), strict=True)
        timelines = [Timeline.from_values(name, LOCATION, column) for name, column in zip(names, columns, strict=True)]
    return Procedure(identifier, tuple(steps), tuple(map(Entity, names)), tuple(timelines), topic, origin=header.origin)


def _values(row: Row, entities: int) -> list[str]:
    values = [cell.strip() for cell in row.cells[3:]]
    if len(values) != entities or not all(values):
        raise InputError(
            f"{row.cells[1]} is {quote(values)} for {entities} entities; give each one a place, - or ?.", row.origin
        )
    return values
