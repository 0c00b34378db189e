"""The leaderboard's files, and the five-column files of the sentence-level task.

Both have one row for each paragraph, step and entity. Only the first has an action column.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dynapro_allennlp.errors import InputError, Origin, one_line, printable, quote
from dynapro_allennlp.formats.lines import Row, as_typed, inert
from dynapro_allennlp.procedure import (
    CREATE,
    DESTROY,
    LOCATION,
    MOVE,
    NONE,
    NOWHERE,
    UNKNOWN,
    Entity,
    Procedure,
    State,
    Timeline,
    Transition,
    transition_between,
)
from dynapro_allennlp.procedure.procedure import LIMITS, check_size

_STEP = re.compile(r"\s*(\d{1,9})(\.0*)?\s*")  # A data frame may write 1 as 1.0.
_MAX_STEP = LIMITS["steps"]
SPELT_OUT = {"null": NOWHERE, "unk": UNKNOWN}
_RULES = {
    NONE: "the same place before and after",
    CREATE: "- before and a place or ? after",
    DESTROY: "a place or ? before and - after",
    MOVE: "a place or ? both before and after",
}


class _Change(NamedTuple):
    transition: Transition
    before: str
    after: str


_MISSING = _Change(Transition(NONE), UNKNOWN, UNKNOWN)


def has_step(row: Row) -> bool:
    return bool(_STEP.fullmatch(row.cell(1))) and len(row.cells) >= 3


def has_action(row: Row) -> bool:
    return row.cell(3).strip().lower() in _RULES


def read_sentences(rows: Iterable[Row]) -> dict[str, tuple[str, ...]]:
    """The steps of each paragraph, from rows of id, step and text."""
    paragraphs: dict[str, dict[int, Row]] = defaultdict(dict)
    for row in rows:
        if paragraphs[row.cells[0].strip()].setdefault(_step(row), row) is not row:
            raise InputError(f"step {row.cells[1]} of {quote(row.cells[0])} is given twice; remove one.", row.origin)
    for steps in paragraphs.values():
        for expected, step in enumerate(sorted(steps), 1):
            if step != expected:
                raise InputError(f"step {step} has no step {expected} before it; add that row.", steps[step].origin)
    return {key: tuple(steps[step].cell(2) for step in sorted(steps)) for key, steps in paragraphs.items()}


def read_changes(rows: Iterable[Row], actions: bool, sentences: dict[str, tuple[str, ...]]) -> Iterator[Procedure]:
    """Rows come in any order, so all are read first. `sentences` gives the text where it is known."""
    origins: dict[str, Origin] = {}
    paragraphs: dict[str, dict[str, dict[int, _Change]]] = defaultdict(lambda: defaultdict(dict))
    for written in rows:
        row = written._replace(cells=list(map(as_typed, written.cells)))
        identifier = row.cells[0].strip()
        origins.setdefault(identifier, row.origin)
        # As in the official script, a repeated row replaces the earlier one. The train split has some.
        step = _step(row)
        paragraphs[identifier][row.cell(2)][step] = _with_action(row) if actions else _without_action(row)
    for identifier, entities in paragraphs.items():
        length = max(max(changes) for changes in entities.values())
        steps = sentences.get(identifier, ("",) * length)
        check_size(identifier, steps, len(entities), origins[identifier])  # One short row can ask for many states.
        _check_spellings(entities, length, origins[identifier])
        timelines = tuple(_timeline(name, changes, max(length, len(steps))) for name, changes in entities.items())
        yield Procedure(identifier, steps, tuple(map(Entity, entities)), timelines, origin=origins[identifier])


def _check_spellings(entities: dict[str, dict[int, _Change]], length: int, origin: Origin) -> None:
    """Rows may be missing, so a name that is typed in two ways would pass for two entities."""
    first: dict[str, str] = {}
    for name, changes in entities.items():
        other = first.setdefault(one_line(name).casefold(), name)
        if other != name and min(len(changes), len(entities[other])) < length:
            raise InputError(f"this paragraph's rows have both {quote(other)} and {quote(name)}; use one.", origin)


def _timeline(entity: str, by_step: dict[int, _Change], length: int) -> Timeline:
    changes = [by_step.get(step, _MISSING) for step in range(1, length + 1)]
    states = (State(changes[0].before), *(State(change.after) for change in changes))
    return Timeline(entity, LOCATION, states, tuple(change.transition for change in changes))


def _step(row: Row) -> int:
    step = _STEP.fullmatch(row.cell(1))
    if not (step and 1 <= int(step[1]) <= _MAX_STEP):
        raise InputError(
            f"the step is {quote(row.cell(1))}; make it a whole number from 1 to {_MAX_STEP:,}.", row.origin
        )
    return int(step[1])


def _with_action(row: Row) -> _Change:
    action, before, after = row.cell(3).strip().lower(), row.cell(4).strip(), row.cell(5).strip()
    if action not in _RULES or len(row.cells) > 6:
        raise InputError(
            f"the row ends in {quote(row.cells[3:])}; end it with NONE, CREATE, MOVE or DESTROY, before and after.",
            row.origin,
        )
    if not _allowed(action, before, after):
        raise InputError(
            f"{action.upper()} goes from {quote(before)} to {quote(after)}; give it {_RULES[action]}.", row.origin
        )
    return _Change(Transition(action), before, after)


def _allowed(action: str, before: str, after: str) -> bool:
    if action == NONE:
        return before == after
    if action == MOVE:
        return NOWHERE not in (before, after)
    absent, present = (before, after) if action == CREATE else (after, before)
    return absent == NOWHERE and present not in (NOWHERE, "")


def _without_action(row: Row) -> _Change:
    if len(row.cells) != 5 or not row.cells[3].strip():
        raise InputError(f"the row is {quote(row.cells)}; give id, step, entity, before and after.", row.origin)
    before, after = (SPELT_OUT.get(cell.strip().lower(), cell.strip()) for cell in row.cells[3:])
    return _Change(Transition(transition_between(LOCATION, before, after), before=before), before, after)


def leaderboard_rows(procedure: Procedure) -> str:
    """Actions are derived from the places as written, so every row passes the official rules."""
    rows, locations = [], procedure.locations
    if procedure.timelines and not locations:
        raise procedure.error("has no locations, which are all that a leaderboard file holds; write CSV or JSON")
    for entity, timeline in locations.items():
        for name in (procedure.id, entity):
            if printable(name) != name:
                raise procedure.error(f"has a tab or other control code in {quote(name)}; remove it, or write JSON")
        values = [inert(one_line(value)) for value in timeline.values]
        identifier, name = inert(procedure.id), inert(entity)
        for step in range(1, len(values)):
            before, after = values[step - 1], values[step]
            action = str(transition_between(LOCATION, before, after)).upper()
            rows.append(f"{identifier}\t{step}\t{name}\t{action}\t{before}\t{after}\n")
    return "".join(rows)
