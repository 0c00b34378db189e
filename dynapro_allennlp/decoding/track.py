"""Joins the evidence about one attribute of one entity from all the windows that mention it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dynapro_allennlp.dataset_readers.passages import MAX_PLACE_WORDS, Reading, Row
from dynapro_allennlp.procedure import NOWHERE, UNKNOWN, Attribute, State
from dynapro_allennlp.procedure.timeline import DIGITS
from dynapro_allennlp.procedure.words import Span

VALUES_KEPT = 3


class RowEvidence(NamedTuple):
    """What an attribute's head says of one row, for each state or step of its passage.

    A candidate is a span if positive, and otherwise unknown (0), nowhere (-1) or a class (-2 and below).
    """

    start: np.ndarray  # For location, (absent and present,)
    steps: np.ndarray  # (steps, kinds of transition)
    chances: np.ndarray  # (states, VALUES_KEPT)
    candidates: np.ndarray  # (states, VALUES_KEPT)


class Value(NamedTuple):
    key: str | tuple[str, ...]  # A span's stems, or else the value itself.
    span: Span | None
    chance: float


class Track:
    """Each step's evidence comes from the window that owns it."""

    def __init__(self, reading: Reading, attribute: Attribute, rows: Sequence[tuple[Row, RowEvidence]]) -> None:
        self.entity, self.attribute = reading.procedure.entities[rows[0][0].entity].name, attribute.name
        self.length = len(reading.procedure.steps)
        self._words, self._rows = reading.words, rows
        self._named = UNKNOWN, NOWHERE, *attribute.classes
        # For a state: the evidence, the state's index in it, and the first word of its passage.
        self._sources = {
            step + 1: (evidence, step + 1 - row.passage.window.steps.start, row.passage.words.start)
            for row, evidence in rows
            for step in row.passage.window.own
        }
        # The state at the start is best judged around the entity's first mention.
        row, evidence = next((pair for pair in rows if len(rows) == 1 or _owns_first_mention(pair[0])), rows[0])
        self.start = evidence.start
        self._sources[0] = evidence, 0, row.passage.words.start

    def steps(self, elsewhere: Sequence[float]) -> np.ndarray:
        """(steps, kinds), with `elsewhere` for the steps of windows that never mention the entity."""
        steps = np.full((self.length, len(elsewhere)), elsewhere, dtype=np.float32)
        for row, evidence in self._rows:
            read, own = row.passage.window
            steps[own.start : own.stop] = evidence.steps[own.start - read.start : own.stop - read.start]
        return steps

    def values(self, state: int) -> Iterator[Value]:
        """The likeliest values to arrive at, best first."""
        if state not in self._sources:
            return
        evidence, index, first_word = self._sources[state]
        for chance, candidate in zip(
            evidence.chances[index].tolist(), evidence.candidates[index].tolist(), strict=True
        ):
            if chance and candidate > 0:
                first, extra = divmod(candidate - 1, MAX_PLACE_WORDS)
                span = Span(first_word + first, first_word + first + extra)
                yield Value(self._words.stems[span.first : span.last + 1], span, chance)
            elif chance:
                yield Value(self._named[-candidate], None, chance)

    def chance_of(self, value: Value, state: int) -> float:
        return next((other.chance for other in self.values(state) if other.key == value.key), 0.0)

    def state(self, value: Value | None, belief: float) -> State:
        confidence = round(min(max(belief, 0.0), 1.0), DIGITS)
        if value and value.span:
            return self._words.state(value.span, confidence)
        return State(str(value.key) if value else NOWHERE, confidence=confidence)


def tracks(readings: Sequence[Reading], attribute: Attribute, evidence: Mapping[int, RowEvidence]) -> list[Track]:
    """One for every entity of every reading, in order. `evidence` is by a row's index among all the readings'."""
    in_order = (evidence[index] for index in range(len(evidence)))
    found = []
    for reading in readings:
        by_entity = defaultdict(list)
        for row in reading.rows:
            by_entity[row.entity].append((row, next(in_order)))
        found += [Track(reading, attribute, rows) for rows in by_entity.values()]
    return found


def _owns_first_mention(row: Row) -> bool:
    read, own = row.passage.window
    return read.start + row.passage.word_steps[row.mentions.argmax()] < own.stop
