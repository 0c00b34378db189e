"""One attribute of one entity through a procedure: T+1 states and T transitions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from dynapro_allennlp.procedure.attribute import LOCATION

NOWHERE, UNKNOWN = "-", "?"
NONE, CREATE, MOVE, DESTROY, CHANGE = "none", "create", "move", "destroy", "change"
DIGITS = 3  # Of a confidence. Later ones vary with the order in which a batch's floats are added.


class State(NamedTuple):
    """`value` is None where nobody labelled it. A span is `steps[step - 1][start:end]`."""

    value: str | None
    step: int | None = None
    start: int | None = None
    end: int | None = None
    confidence: float | None = None


class Transition(NamedTuple):
    """`type` is None beside an unlabelled state.

    `before` is set by files that give each step a starting value of its own, which may not be the last state.
    """

    type: str | None
    confidence: float | None = None
    before: str | None = None


def transition_between(attribute: str, before: str | None, after: str | None) -> str | None:
    if before is None or after is None:
        return None
    if before == after:
        return NONE
    if attribute != LOCATION:
        return CHANGE
    return CREATE if before == NOWHERE else DESTROY if after == NOWHERE else MOVE


def held_values(first: str, changes: Mapping[int, str], steps: int) -> list[str]:
    """All T+1 values, from those that some steps set. Steps count from 0."""
    values = [first]
    for step in range(steps):
        values.append(changes.get(step, values[-1]))
    return values


@dataclass(frozen=True, slots=True)
class Timeline:
    entity: str
    attribute: str
    states: tuple[State, ...]
    transitions: tuple[Transition, ...]

    @classmethod
    def from_values(cls, entity: str, attribute: str, values: Iterable[str | None]) -> "Timeline":
        states = tuple(State(value) for value in values)
        transitions = (Transition(transition_between(attribute, a.value, b.value)) for a, b in pairwise(states))
        return cls(entity, attribute, states, tuple(transitions))

    @property
    def complete(self) -> bool:
        return all(state.value is not None for state in self.states)

    @property
    def values(self) -> list[str]:
        """The states' values, with an unlabelled one as unknown."""
        return [UNKNOWN if state.value is None else state.value for state in self.states]
