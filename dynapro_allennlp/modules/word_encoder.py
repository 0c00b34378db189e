"""Passages to one vector for each word."""

from collections.abc import Sequence

import numpy as np
import torch
from allennlp.common import FromParams
from more_itertools import constrained_batches
from overrides import overrides
from torch.nn.functional import embedding_bag

from dynapro_allennlp.dataset_readers.passages import Passage
from dynapro_allennlp.modules.packed_embedder import PackedTransformerEmbedder

_TOKENS_PER_PASS = 1024


class WordEncoder(torch.nn.Module, FromParams):
    """A word is the mean of its pieces, projected to `dim`."""

    def __init__(self, input_dim: int, dim: int, dropout: float) -> None:
        super().__init__()
        self.dim = dim
        self.projection = torch.nn.Sequential(
            torch.nn.Dropout(dropout), torch.nn.Linear(input_dim, dim), torch.nn.LayerNorm(dim)
        )

    @overrides(check_signature=False)
    def forward(self, embedder: PackedTransformerEmbedder, passages: Sequence[Passage]) -> torch.Tensor:
        passes = constrained_batches(passages, _TOKENS_PER_PASS, get_len=lambda p: len(p.token_ids), strict=False)
        # (all the passages' words, dim)
        return torch.cat([self._one_pass(embedder, group) for group in passes])

    def _one_pass(self, embedder: PackedTransformerEmbedder, passages: Sequence[Passage]) -> torch.Tensor:
        device = next(self.parameters()).device
        lengths = [len(passage.token_ids) for passage in passages]
        first = np.concatenate(
            [p.first_tokens + start for p, start in zip(passages, np.cumsum([0, *lengths]), strict=False)]
        )
        sizes = np.concatenate([passage.last_tokens - passage.first_tokens + 1 for passage in passages])
        offsets = np.cumsum(sizes) - sizes
        # Every word's token positions, one word after another.
        positions = np.arange(sizes.sum()) + np.repeat(first - offsets, sizes)
        token_ids, type_ids, pieces, words = (
            torch.from_numpy(array).to(device)
            for array in (
                np.concatenate([passage.token_ids for passage in passages]),
                np.concatenate([passage.type_ids for passage in passages]),
                positions,
                offsets,
            )
        )
        tokens = embedder(token_ids, type_ids, lengths).float()
        return self.projection(embedding_bag(pieces, tokens, words, mode="mean"))
