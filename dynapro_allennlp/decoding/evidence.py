"""Reads the likeliest values out of the distributions of the paper's model."""

import numpy as np

from dynapro_allennlp.dataset_readers.dynapro import Text
from dynapro_allennlp.decoding.stepwise import StepEvidence
from dynapro_allennlp.procedure import UNKNOWN, Attribute, State
from dynapro_allennlp.procedure.labels import SPAN, TRANSITIONS, Labels
from dynapro_allennlp.procedure.timeline import DIGITS
from dynapro_allennlp.procedure.words import Span


class EvidenceReader:
    """A value is a run of whole words within one step: one word of any length, or up to `max_pieces` pieces."""

    def __init__(self, text: Text, labels: Labels, max_pieces: int) -> None:
        self._words, self._labels = text.words, labels
        first, last = text.words.spans(max_pieces).T
        starts, ends = text.pieces.first[first], text.pieces.last[last]
        keep = (first == last) | (ends - starts < max_pieces)
        self._first, self._last, self._starts, self._ends = first[keep], last[keep], starts[keep], ends[keep]

    def read(
        self, attribute: Attribute, classes: np.ndarray, spans: np.ndarray, transitions: np.ndarray
    ) -> StepEvidence:
        """From one context's probabilities, with `spans` over the tokens of its text alone."""
        chances = {
            name: round(float(transitions[TRANSITIONS.index(name)]), DIGITS)
            for name in self._labels.transitions_of(attribute)
        }
        return StepEvidence(self._state(classes[0], spans[0]), self._state(classes[1], spans[1]), chances)

    def _state(self, classes: np.ndarray, spans: np.ndarray) -> State:
        name, chance = self._labels.classes[classes.argmax()], float(classes.max())
        if name != SPAN:
            return State(name, confidence=round(chance, DIGITS))
        seen = np.flatnonzero(self._ends < spans.shape[-1])
        if not len(seen):  # The steps so far have no words.
            return State(UNKNOWN, confidence=round(float(classes[self._labels.classes.index(UNKNOWN)]), DIGITS))
        scores = spans[0, self._starts[seen]] * spans[1, self._ends[seen]]
        best = seen[scores.argmax()]
        span = Span(int(self._first[best]), int(self._last[best]))
        return self._words.state(span, round(chance * float(scores.max()), DIGITS))
