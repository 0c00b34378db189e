"""The steps at which something happens to an entity."""

from collections.abc import Iterable
from typing import NamedTuple

from dynapro_allennlp.procedure.attribute import LOCATION
from dynapro_allennlp.procedure.timeline import NONE, NOWHERE, UNKNOWN, Timeline


class Event(NamedTuple):
    """A transition other than `none`. `confidence` is that of its type."""

    step: int
    entity: str
    attribute: str
    type: str
    before: str
    after: str
    confidence: float | None


def events_of(timeline: Timeline) -> list[Event]:
    """That an entity comes or ceases to exist is an event of its location alone."""
    values = timeline.values
    return [
        Event(step, timeline.entity, timeline.attribute, kind, before, after, confidence)
        for step, ((kind, confidence, _), before, after) in enumerate(
            zip(timeline.transitions, values, values[1:], strict=False), 1
        )
        if kind is not None and kind != NONE
        if timeline.attribute == LOCATION or not (after == NOWHERE or (before, after) == (NOWHERE, UNKNOWN))
    ]


def events(timelines: Iterable[Timeline]) -> list[Event]:
    """In the order of the steps."""
    return sorted((event for timeline in timelines for event in events_of(timeline)), key=lambda e: e.step)
