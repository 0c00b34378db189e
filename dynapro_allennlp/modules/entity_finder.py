"""Which spans name an entity to which something happens."""

import numpy as np
import torch
from allennlp.common import FromParams
from overrides import overrides
from torch.nn.functional import binary_cross_entropy_with_logits, gelu, pad

from dynapro_allennlp.dataset_readers.passages import MAX_PLACE_WORDS, Passage

_PRIOR = -4.0  # About one span in fifty is such a name.
_IMPOSSIBLE = -1e4


class EntityFinder(torch.nn.Module, FromParams):
    """Scores a span from its first word, its last word and its width. `weight` scales its loss.

    A span whose chance is over `threshold` is tracked.
    """

    def __init__(self, dim: int, dropout: float, weight: float = 0.3, threshold: float = 0.3) -> None:
        super().__init__()
        self._weight, self.threshold = weight, threshold
        self.dropout = torch.nn.Dropout(dropout)
        self.ends = torch.nn.Linear(dim, 2 * dim)
        self.widths = torch.nn.Parameter(0.5 * torch.randn(MAX_PLACE_WORDS, dim))
        self.score = torch.nn.Linear(dim, 1)

    @overrides(check_signature=False)
    def forward(self, words: torch.Tensor, passage: Passage) -> torch.Tensor:
        """`words` starts with the passage's. Gives logits of (words, widths)."""
        first, last = self.ends(self.dropout(words[: len(passage.words)])).chunk(2, -1)
        # (words, widths, dim)
        last = pad(last, (0, 0, 0, MAX_PLACE_WORDS - 1)).unfold(0, MAX_PLACE_WORDS, 1).transpose(1, 2)
        logits = self.score(gelu(first[:, None] + last + self.widths))[..., 0].float() + _PRIOR
        return logits.masked_fill(torch.from_numpy(passage.places == 0).to(logits.device), _IMPOSSIBLE)

    def loss(self, words: torch.Tensor, passage: Passage, names: np.ndarray | None) -> torch.Tensor:
        """`names` is that of the passage's whole procedure."""
        logits = self(words, passage)
        if names is None:
            return 0 * logits.sum()  # Distributed training needs a gradient for every weight.
        gold = torch.from_numpy(names[passage.words.start : passage.words.stop] & (passage.places > 0))
        return self._weight * binary_cross_entropy_with_logits(logits, gold.to(logits), reduction="sum")

    def chances(self, words: torch.Tensor, passage: Passage) -> np.ndarray:
        return self(words, passage).detach().sigmoid().cpu().numpy()
