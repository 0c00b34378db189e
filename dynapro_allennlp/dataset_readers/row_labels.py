"""What gold timelines teach the heads and the entity finder.

A row's labels are (states, 3): a state's value, whether the entity exists in it, and the transition that leads to it.
"""

from collections.abc import Sequence

import numpy as np

from dynapro_allennlp.dataset_readers.passages import MAX_PLACE_WORDS, UNKNOWN_PLACE, Passage
from dynapro_allennlp.procedure import NONE, NOWHERE, UNKNOWN, Entity, Procedure, Timeline
from dynapro_allennlp.procedure.events import events
from dynapro_allennlp.procedure.labels import IGNORED, TRANSITIONS
from dynapro_allennlp.procedure.mentions import whole_mentions
from dynapro_allennlp.procedure.words import Words


def location_labels(gold: Timeline, words: Words, passage: Passage) -> np.ndarray:
    """A place is labelled where it may be new: at the start, at a create or a move, and after an unlabelled state."""
    steps = passage.window.steps
    kinds = [None, *(transition.type for transition in gold.transitions[steps.start : steps.stop])]
    return np.array(
        [
            (
                IGNORED if value in (None, NOWHERE) or kind == NONE else _place(str(value), words, passage),
                IGNORED if value is None else int(value != NOWHERE),
                IGNORED if kind is None else TRANSITIONS.index(kind),
            )
            for value, kind in zip(_values(gold, passage), kinds, strict=True)
        ]
    )


def span_labels(gold: Timeline, words: Words, passage: Passage) -> np.ndarray:
    """A value that the passage does not name is unknown there."""

    def label(value: str) -> int:
        return 0 if value == NOWHERE else 1 + max(_place(value, words, passage), UNKNOWN_PLACE)

    return _values_alone([IGNORED if value is None else label(value) for value in _values(gold, passage)])


def class_labels(numbers: Sequence[int], passage: Passage) -> np.ndarray:
    """`numbers` has the class of every state of the procedure."""
    return _values_alone(numbers[passage.window.steps.start : passage.window.steps.stop + 1])


def _values_alone(values: Sequence[int]) -> np.ndarray:
    return np.array([(value, IGNORED, IGNORED) for value in values])


def _values(gold: Timeline, passage: Passage) -> list[str | None]:
    return [state.value for state in gold.states[passage.window.steps.start : passage.window.steps.stop + 1]]


def _place(value: str, words: Words, passage: Passage) -> int:
    if value == UNKNOWN:
        return UNKNOWN_PLACE
    for first, last in words.find(value):
        if first in passage.words and last - first < MAX_PLACE_WORDS:
            return int(passage.places[first - passage.words.start, last - first]) or IGNORED
    return IGNORED


def name_labels(procedure: Procedure, words: Words) -> np.ndarray | None:
    """(words, width): whether each span names an entity to which something happens. Partial labels cannot say."""
    complete = {timeline.entity for timeline in procedure.timelines if timeline.complete}
    if any(entity.name not in complete for entity in procedure.entities):
        return None
    names = np.zeros((len(words), MAX_PLACE_WORDS), dtype=bool)
    for entity in {event.entity for event in events(procedure.timelines)}:
        for first, last in whole_mentions(words, Entity(entity)):
            if last - first < MAX_PLACE_WORDS:
                names[first, last - first] = True
    return names
