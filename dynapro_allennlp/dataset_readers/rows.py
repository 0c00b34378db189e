"""Pairs each entity with the passages that mention it."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from dynapro_allennlp.dataset_readers.passages import Passage, Row
from dynapro_allennlp.procedure import Entity
from dynapro_allennlp.procedure.mentions import HEAD, mention_levels
from dynapro_allennlp.procedure.words import Words


def unlabelled_rows(entities: Sequence[Entity], words: Words, passages: list[Passage]) -> list[Row]:
    return [
        Row(index, passage, mentions, None)
        for index, entity in enumerate(entities)
        for passage, mentions in _mentions_by_passage(mention_levels(words, entity), passages)
    ]


def _mentions_by_passage(levels: dict[int, int], passages: list[Passage]) -> Iterator[tuple[Passage, np.ndarray]]:
    """The passages that mention the entity, or else the first. Elsewhere nothing happens to it."""
    enough = min(max(levels.values(), default=0), HEAD)
    found: dict[int, dict[int, int]] = defaultdict(dict)
    for word, level in levels.items():
        first = bisect_right(passages, word, key=lambda passage: passage.words.stop)
        for index in range(first, bisect_left(passages, word + 1, key=lambda passage: passage.words.start)):
            found[index][word - passages[index].words.start] = level
    for index in sorted(index for index in found if max(found[index].values()) >= enough) or [0]:
        mentions = np.zeros(len(passages[index].words), dtype=np.int64)
        mentions[list(found[index])] = list(found[index].values())
        yield passages[index], mentions
