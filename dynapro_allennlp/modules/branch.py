"""The layers between the words and the heads, which attributes that were trained together share."""

from typing import NamedTuple

import torch
from overrides import overrides

from dynapro_allennlp.modules.entity_aware import EntityAwareWords
from dynapro_allennlp.modules.row_batch import RowBatch
from dynapro_allennlp.modules.state_encoder import StateEncoder


class Encoded(NamedTuple):
    words: torch.Tensor  # (rows, words, dim), as each row's entity sees them
    states: torch.Tensor  # (rows, steps + 1, dim)
    batch: RowBatch


class Branch(torch.nn.Module):
    def __init__(self, entity_aware: EntityAwareWords, state_encoder: StateEncoder) -> None:
        super().__init__()
        self.entity_aware, self.state_encoder = entity_aware, state_encoder

    @overrides(check_signature=False)
    def forward(self, batch: RowBatch) -> Encoded:
        words = self.entity_aware(batch)
        return Encoded(words, self.state_encoder(words, batch), batch)
