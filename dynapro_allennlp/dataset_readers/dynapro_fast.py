"""One encoder input for each window of a procedure, whatever its entities and attributes."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from allennlp.data import DatasetReader, Instance
from allennlp.data.fields import MetadataField
from more_itertools import batched
from overrides import overrides

from dynapro_allennlp.dataset_readers.passages import MAX_PLACE_WORDS, Passage, Reading
from dynapro_allennlp.dataset_readers.procedure_reader import ProcedureReader
from dynapro_allennlp.dataset_readers.row_labels import class_labels, location_labels, span_labels
from dynapro_allennlp.dataset_readers.rows import unlabelled_rows
from dynapro_allennlp.dataset_readers.tokenizer import Pieces
from dynapro_allennlp.dataset_readers.windows import Window, windows
from dynapro_allennlp.procedure import Attribute, Entity, Procedure, Timeline
from dynapro_allennlp.procedure.events import events
from dynapro_allennlp.procedure.mentions import whole_mentions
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
        rows, names = unlabelled_rows(procedure.entities, words, passages), None
        if procedure.timelines:
            labellers = [
                [self._labeller(procedure, words, *track[1:]) for track in own]
                for own in batched(tracks, len(self.labels.attributes))
            ]
            rows = [
                row._replace(labels=np.stack([label(row.passage) for label in labellers[row.entity]], 1))
                for row in rows
            ]
            names = _names_of_changing(procedure, words)
        return Instance({"readings": _ReadingField(Reading(procedure, words, passages, rows, names))})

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


def _names_of_changing(procedure: Procedure, words: Words) -> np.ndarray | None:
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
