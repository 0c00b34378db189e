"""Decodes each entity's evidence from all its windows as one timeline."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch

from dynapro_allennlp.dataset_readers.passages import MAX_PLACE_WORDS, Reading, Row
from dynapro_allennlp.framework.batching import padded, similar_lengths
from dynapro_allennlp.modules.transition_crf import KINDS, TransitionCrf, TransitionScores
from dynapro_allennlp.procedure import DESTROY, LOCATION, NONE, NOWHERE, UNKNOWN, State, Timeline, Transition
from dynapro_allennlp.procedure.timeline import DIGITS
from dynapro_allennlp.procedure.words import Span, Words

PLACES_KEPT = 3
_STEPS_PER_GROUP = 1 << 15
_NOTHING_HAPPENS = [0, -1e4, -1e4, -1e4]


class RowEvidence(NamedTuple):
    """What the heads say of one row, for each state or step of its passage."""

    start: np.ndarray  # (absent and present,)
    steps: np.ndarray  # (steps, kinds)
    chances: np.ndarray  # (states, PLACES_KEPT)
    candidates: np.ndarray  # (states, PLACES_KEPT)


class _Place(NamedTuple):
    stems: tuple[str, ...]  # Empty for unknown.
    span: Span | None
    chance: float


class Track:
    """One entity's evidence over a whole procedure. Each step's comes from the window that owns it."""

    def __init__(self, reading: Reading, entity: int, rows: Sequence[tuple[Row, RowEvidence]]) -> None:
        self.entity = reading.procedure.entities[entity].name
        self.words: Words = reading.words
        self.steps = np.tile(np.array(_NOTHING_HAPPENS, dtype=np.float32), (len(reading.procedure.steps), 1))
        # For a state: the evidence, the state's index in it, and the first word of its passage.
        self._sources: dict[int, tuple[RowEvidence, int, int]] = {}
        for row, evidence in rows:
            read, own = row.passage.window
            self.steps[own.start : own.stop] = evidence.steps[own.start - read.start : own.stop - read.start]
            self._sources |= {step + 1: (evidence, step + 1 - read.start, row.passage.words.start) for step in own}
        # Whether and where the entity was at the start is best judged around its first mention.
        row, evidence = next((pair for pair in rows if _owns_first_mention(pair[0])), rows[0])
        self.start = evidence.start
        self._sources[0] = evidence, 0, row.passage.words.start

    def places(self, state: int) -> Iterator[_Place]:
        """The likeliest places to arrive at, best first."""
        if state not in self._sources:
            return
        evidence, index, first_word = self._sources[state]
        for chance, candidate in zip(
            evidence.chances[index].tolist(), evidence.candidates[index].tolist(), strict=True
        ):
            if chance and candidate:
                first, extra = divmod(candidate - 1, MAX_PLACE_WORDS)
                span = Span(first_word + first, first_word + first + extra)
                yield _Place(self.words.stems[span.first : span.last + 1], span, chance)
            elif chance:
                yield _Place((), None, chance)


def _owns_first_mention(row: Row) -> bool:
    read, own = row.passage.window
    return read.start + row.passage.word_steps[row.mentions.argmax()] < own.stop


def decode(tracks: Sequence[Track], crf: TransitionCrf) -> list[Timeline]:
    timelines = {}
    for group in similar_lengths([len(track.steps) for track in tracks], _STEPS_PER_GROUP):
        start, steps, mask = (
            torch.from_numpy(padded(arrays, 0)).to(crf.incoming.device)
            for arrays in (
                [tracks[index].start for index in group],
                [tracks[index].steps for index in group],
                [np.ones(len(tracks[index].steps), dtype=bool) for index in group],
            )
        )
        scores = TransitionScores(start, steps)
        results = (tensor.cpu().numpy() for tensor in (*crf.best(scores, mask), *crf.marginals(scores, mask)))
        for index, *result in zip(group, *results, strict=True):
            timelines[index] = _timeline(tracks[index], *result)
    return [timelines[index] for index in range(len(tracks))]


def _timeline(
    track: Track, present: np.ndarray, kinds: np.ndarray, start_chances: np.ndarray, kind_chances: np.ndarray
) -> Timeline:
    """Gives each create and move its likeliest new place.

    A state's confidence is the chance of its value over all timelines, taking places as independent of each other.
    """
    absence = float(start_chances[0])
    place = next(track.places(0)) if present else None
    belief = (1 - absence) * place.chance if place else absence
    states, transitions = [_state(track.words, place, belief)], []
    steps = zip(kinds[: len(track.steps)].tolist(), kind_chances.tolist(), strict=False)
    for step, (index, chances) in enumerate(steps, 1):
        kind = KINDS[index]
        none, create, move, destroy = chances
        absence += destroy - create
        if kind == DESTROY:
            place = None
        elif kind != NONE:
            arrival = next((other for other in track.places(step) if not place or other.stems != place.stems), None)
            if arrival:
                place, belief = arrival, 0.0
            else:  # The passage names nowhere else to move to.
                kind = NONE
        if place:
            again = (other.chance for other in track.places(step) if other.stems == place.stems)
            belief = belief * none + (create + move) * next(again, 0.0)
        states.append(_state(track.words, place, belief if place else absence))
        transitions.append(Transition(kind, round(chances[KINDS.index(kind)], DIGITS)))
    return Timeline(track.entity, LOCATION, tuple(states), tuple(transitions))


def _state(words: Words, place: _Place | None, belief: float) -> State:
    confidence = round(min(max(belief, 0.0), 1.0), DIGITS)
    if place and place.span:
        return words.state(place.span, confidence)
    return State(UNKNOWN if place else NOWHERE, confidence=confidence)
