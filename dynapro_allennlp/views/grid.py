"""What stands in each cell of a grid of steps by entities. The terminal and the page both draw this."""

from typing import NamedTuple

from dynapro_allennlp.procedure import (
    CHANGE,
    CREATE,
    DESTROY,
    LOCATION,
    MOVE,
    NOWHERE,
    UNKNOWN,
    Procedure,
    State,
    Timeline,
)
from dynapro_allennlp.procedure.events import events_of

MARKS = {CREATE: "+", MOVE: "\u2192", DESTROY: "\u00d7", CHANGE: "\u2192"}
LOW_CONFIDENCE = 0.5


class Entry(NamedTuple):
    """`kind` is the event that led to the state, if any. `label` names an attribute other than the grid's main one."""

    state: State
    kind: str | None
    label: str

    @property
    def mark(self) -> str:
        return MARKS[self.kind] if self.kind and not self.label else ""

    @property
    def value(self) -> str:
        return "gone" if self.kind == DESTROY else " ".join((self.state.value or "").split())

    @property
    def told(self) -> bool:
        """Whether it is an event or a known value."""
        return bool(self.kind) or self.state.value not in (UNKNOWN, NOWHERE)

    @property
    def unsure(self) -> bool:
        """Doubt that nothing is known would mark half of a grid, so that is left out."""
        return self.told and self.state.confidence is not None and self.state.confidence < LOW_CONFIDENCE


Cell = list[Entry]


def columns(procedure: Procedure) -> dict[str, list[Cell]]:
    """For each entity, a cell for each state. The main attribute is in every cell, and others where they change."""
    attributes = {timeline.attribute for timeline in procedure.timelines}
    grid: dict[str, list[Cell]] = {}
    distinct = {(timeline.entity, timeline.attribute): timeline for timeline in procedure.timelines}
    for timeline in sorted(distinct.values(), key=lambda timeline: timeline.attribute != LOCATION):
        cells = grid.setdefault(timeline.entity, [[] for _ in timeline.states])
        _fill(cells, timeline, main=timeline.attribute == LOCATION or len(attributes) == 1)
    return grid


def _fill(cells: list[Cell], timeline: Timeline, main: bool) -> None:
    kinds = {event.step: event.type for event in events_of(timeline)}
    for step, (cell, state) in enumerate(zip(cells, timeline.states, strict=True)):
        if main or step in kinds or (step == 0 and state.value not in (None, UNKNOWN, NOWHERE)):
            cell[:] = [entry for entry in cell if entry.told]  # A bare ? would seem to be this attribute's.
            cell.append(Entry(state, kinds.get(step), "" if main else timeline.attribute))
