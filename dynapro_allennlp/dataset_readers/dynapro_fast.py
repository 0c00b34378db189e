"""One encoder input for each window of a procedure, whatever its entities and attributes."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from allennlp.data import DatasetReader, Instance
from allennlp.data.fields import MetadataField
from more_itertools import batched
from overrides import overrides

from dynapro_allennlp.dataset_readers.passages import MAX_PLACE_WORDS, Passage, Reading, place_codes
from dynapro_allennlp.dataset_readers.procedure_reader import ProcedureReader
from dynapro_allennlp.dataset_readers.row_labels import class_labels, location_labels, name_labels, span_labels
from dynapro_allennlp.dataset_readers.rows import unlabelled_rows
from dynapro_allennlp.dataset_readers.tokenizer import Pieces
from dynapro_allennlp.dataset_readers.windows import Window, windows
from dynapro_allennlp.procedure import Attribute, Procedure, Timeline
from dynapro_allennlp.procedure.words import Words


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
            names = name_labels(procedure, words)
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
        codes = place_codes(words)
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
