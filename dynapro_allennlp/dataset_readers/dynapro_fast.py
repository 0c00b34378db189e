"""One encoder input for each window of a procedure, whatever its entities and attributes."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from allennlp.data import DatasetReader, Instance
from allennlp.data.fields import MetadataField
from more_itertools import batched
from overrides import overrides

from dynapro_allennlp.dataset_readers.passages import MAX_PLACE_WORDS, Passage, Reading, Row
from dynapro_allennlp.dataset_readers.procedure_reader import ProcedureReader
from dynapro_allennlp.dataset_readers.row_labels import class_labels, location_labels, span_labels
from dynapro_allennlp.dataset_readers.tokenizer import Pieces
from dynapro_allennlp.dataset_readers.windows import Window, windows
from dynapro_allennlp.procedure import Attribute, Procedure, Timeline
from dynapro_allennlp.procedure.mentions import HEAD, mention_levels
from dynapro_allennlp.procedure.words import ARTICLES, Words


class _ReadingField(MetadataField):
    """The model regroups passages and rows by length, so it pads them itself."""

    @overrides
    def __len__(self) -> int:
        return len(self.metadata.words)


@DatasetReader.register("dynapro_fast")
class DynaProFastReader(ProcedureReader):
    """`window` is the most word pieces of text in one encoder input, unless a single step has more."""

    def __init__(self, window: int = 192, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._question = self.tokenizer.ids(self.labels.attributes[0].ask("it"))
        self._room = self.tokenizer.max_length - len(self.tokenizer.frame(self._question, []).ids)
        self._window = min(window, self._room)

    @overrides(check_signature=False)
    def text_to_instance(self, procedure: Procedure) -> Instance:
        tracks = list(self._tracks(procedure))
        words = Words(procedure.steps)
        if not len(words):
            raise procedure.error("has no words; give its steps")
        passages = list(self._passages(procedure, words))
        rows = []
        for index, own in enumerate(batched(tracks, len(self.labels.attributes))):
            labellers = [self._labeller(procedure, words, *track[1:]) for track in own] if procedure.timelines else []
            for passage, mentions in _mentions_by_passage(mention_levels(words, procedure.entities[index]), passages):
                labels = np.stack([label(passage) for label in labellers], 1) if labellers else None
                rows.append(Row(index, passage, mentions, labels))
        return Instance({"readings": _ReadingField(Reading(procedure, words, passages, rows))})

    def _labeller(
        self, procedure: Procedure, words: Words, attribute: Attribute, gold: Timeline
    ) -> Callable[[Passage], np.ndarray]:
        if attribute.classes:
            return partial(
                class_labels, [self._class_number(procedure, attribute, state.value) for state in gold.states]
            )
        return partial(location_labels if attribute.is_place else span_labels, gold, words)

    def _passages(self, procedure: Procedure, words: Words) -> Iterator[Passage]:
        pieces = self.tokenizer.pieces(words)
        steps = np.array(words.step)
        word_starts = np.searchsorted(steps, np.arange(len(procedure.steps) + 1))
        piece_starts = np.concatenate([[0], pieces.step_ends])
        # The heads' work grows with words and steps, which odd text can have more of than pieces.
        sizes = np.maximum(np.diff(piece_starts), np.diff(word_starts)).clip(min=1)
        if sizes.max() > self._room:
            raise procedure.error(
                f"has {sizes.max():,} tokens in step {sizes.argmax() + 1}, and a step may have {self._room}; split it"
            )
        codes = _place_codes(words)
        for window in windows(sizes.tolist(), self._window):
            bounds = [window.steps.start, window.steps.stop]
            if span := range(*word_starts[bounds]):
                yield self._passage(window, span, range(*piece_starts[bounds]), pieces, steps, codes)

    def _passage(
        self, window: Window, words: range, text: range, pieces: Pieces, steps: np.ndarray, codes: np.ndarray
    ) -> Passage:
        ids, type_ids, start = self.tokenizer.frame(self._question, pieces.ids[text.start : text.stop])
        within = slice(words.start, words.stop)
        first, last = ((ends[within] - text.start).clip(min=0) + start for ends in (pieces.first, pieces.last))
        places = np.unique(np.append(codes[within], 0), return_inverse=True)[1][:-1].reshape(-1, MAX_PLACE_WORDS)
        word_steps = steps[within] - window.steps.start
        return Passage(window, words, ids, type_ids, self.tokenizer.mask_id, first, last, word_steps, places)


def _place_codes(words: Words) -> np.ndarray:
    """(words, width): equal for spans with equal stems, and 0 for those that cannot be a place."""
    numbers = {stem: number for number, stem in enumerate(words.positions, 1)}
    stems = np.array([numbers[stem] for stem in words.stems])
    runs = [stems]
    for extra in range(1, MAX_PLACE_WORDS):
        longer = runs[-1] * (len(numbers) + 1) + np.roll(stems, -extra)
        runs.append(np.unique(longer, return_inverse=True)[1] + runs[-1].max() + 1)
    first, last = words.spans(MAX_PLACE_WORDS).T
    codes = np.zeros((len(words), MAX_PLACE_WORDS), dtype=np.int64)
    codes[first, last - first] = np.stack(runs, 1)[first, last - first]
    codes[[word for article in ARTICLES for word in words.positions.get(article, ())]] = 0
    return codes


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
