"""Turns the spans that look like names into entities, and keeps those of which there is something to tell."""

from dataclasses import replace

import numpy as np

from dynapro_allennlp.procedure import NOWHERE, UNKNOWN, Entity, Procedure
from dynapro_allennlp.procedure.events import events_of
from dynapro_allennlp.procedure.plurals import both_numbers
from dynapro_allennlp.procedure.words import Span, Words, phrase_stems


def decode_entities(words: Words, chances: np.ndarray, threshold: float) -> tuple[Entity, ...]:
    """`chances` is (words, widths). Of two spans that overlap, the likelier stands. Plural and singular are merged."""
    taken, spans = np.zeros(len(words), dtype=bool), []
    for first, extra in sorted(np.argwhere(chances > threshold).tolist(), key=lambda at: -chances[tuple(at)]):
        if not taken[first : first + extra + 1].any():
            taken[first : first + extra + 1] = True
            spans.append(Span(first, first + extra))
    spellings: dict[tuple[str, ...], list[str]] = {}
    for span in sorted(spans):
        name = " ".join(words.text(span).split())
        if ";" not in name:  # That would make two aliases of it.
            spellings.setdefault(min(map(phrase_stems, both_numbers(name))), []).append(name)
    # A capital that only starts a sentence is no part of a name.
    return tuple(Entity(min(names, key=lambda name: name[0].isupper())) for names in spellings.values())


def without_idle_entities(procedure: Procedure) -> Procedure:
    """Drops each entity that never changes and has no known value."""
    told = {t.entity for t in procedure.timelines if events_of(t) or t.states[0].value not in (UNKNOWN, NOWHERE)}
    return replace(
        procedure,
        entities=tuple(entity for entity in procedure.entities if entity.name in told),
        timelines=tuple(timeline for timeline in procedure.timelines if timeline.entity in told),
    )
