"""One vector for each state of an entity: the start, and after each step."""

import torch
from allennlp.common import FromParams, Lazy
from allennlp.modules import Seq2SeqEncoder
from overrides import overrides
from torch.nn.functional import pad

from dynapro_allennlp.modules.row_batch import RowBatch, mean_where

_POSITION_FEATURES = 7


class StateEncoder(torch.nn.Module, FromParams):
    """Pools each step's words three ways, then runs `encoder` over the steps."""

    def __init__(self, dim: int, encoder: Lazy[Seq2SeqEncoder], dropout: float) -> None:
        super().__init__()
        self.attention = torch.nn.Linear(dim, 1)
        self.step = torch.nn.Linear(3 * dim, dim)
        self.position = torch.nn.Linear(_POSITION_FEATURES, dim)
        self.start = torch.nn.Linear(dim, dim)
        self.norm = torch.nn.LayerNorm(dim)
        self.dropout = torch.nn.Dropout(dropout)
        self.encoder = encoder.construct(input_dim=dim)

    @overrides(check_signature=False)
    def forward(self, words: torch.Tensor, batch: RowBatch) -> torch.Tensor:
        steps = torch.arange(batch.step_mask.size(1), device=words.device)
        best = batch.best_mentions[:, None]
        # (rows, steps, words)
        in_step = batch.word_steps[:, None] == steps[:, None]
        attention = self.attention(words).transpose(1, 2).float().masked_fill(~in_step, -1e4).softmax(-1) * in_step
        # (rows, steps, 3 * dim)
        pooled = torch.cat(
            [mean_where(in_step, words), mean_where(in_step & (batch.mentions > 0)[:, None], words), attention @ words],
            -1,
        )
        after = self.step(self.dropout(pooled)) + self.position(_positions((in_step & best).any(-1), batch.step_mask))
        # (rows, steps + 1, dim)
        states = self.norm(torch.cat([self.start(mean_where(best, words)), after], 1))
        return states + self.encoder(self.dropout(states), pad(batch.step_mask, (1, 0), value=True))


def _positions(mentioned: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    """(rows, steps, features): where a step stands among the entity's mentions, and in the passage."""
    so_far, number = mentioned.cumsum(1), mask.cumsum(1)
    none_later = so_far == so_far[:, -1:]
    features = [mentioned, so_far == 0, mentioned & (so_far == 1), mentioned & none_later, ~mentioned & none_later]
    return torch.stack([*features, number == 1, number == number[:, -1:]], -1).float()
