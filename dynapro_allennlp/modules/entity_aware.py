"""The words as one entity sees them: what the paper gets by putting the entity into the encoder's input."""

import torch
from allennlp.common import FromParams
from overrides import overrides
from torch.nn.functional import gelu

from dynapro_allennlp.modules.row_batch import RowBatch, mean_where
from dynapro_allennlp.procedure.mentions import WHOLE


class EntityAwareWords(torch.nn.Module, FromParams):
    """Mixes each word with the entity, which is the mean of its mentions, and with how surely the word mentions it."""

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.word, self.entity, self.product = (torch.nn.Linear(dim, dim) for _ in range(3))
        self.mention = torch.nn.Embedding(WHOLE + 1, dim)
        torch.nn.init.normal_(self.mention.weight, std=0.5)

    @overrides(check_signature=False)
    def forward(self, batch: RowBatch) -> torch.Tensor:
        # (rows, 1, dim)
        entity = mean_where(batch.best_mentions[:, None], batch.words)
        # (rows, words, dim)
        mixed = self.word(batch.words) + self.entity(entity) + self.product(batch.words * entity)
        return gelu(mixed + self.mention(batch.mentions))
