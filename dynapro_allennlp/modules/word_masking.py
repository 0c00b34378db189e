"""Hides words from the encoder during training, so that it learns from what happens and not from the nouns."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from allennlp.common import FromParams

from dynapro_allennlp.dataset_readers.passages import Passage, Row
from dynapro_allennlp.procedure.mentions import WHOLE


class WordMasking(FromParams):
    """Masks all mentions of an entity with the chance `entities`, and any word with the chance `words`."""

    def __init__(self, entities: float, words: float) -> None:
        self._entities, self._words = entities, words

    def __call__(self, passages: Sequence[Passage], rows: Sequence[Row]) -> list[Passage]:
        hidden = {passage: np.random.random(len(passage.words)) < self._words for passage in passages}
        for row in rows:
            if np.random.random() < self._entities:
                hidden[row.passage] |= row.mentions == WHOLE
        masked = []
        for passage, words in hidden.items():
            token_ids = passage.token_ids.copy()
            for first, last in zip(passage.first_tokens[words], passage.last_tokens[words], strict=True):
                token_ids[first : last + 1] = passage.mask_id
            masked.append(replace(passage, token_ids=token_ids))
        return masked
