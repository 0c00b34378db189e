"""The f(g(·)) of equations 3 and 7, which turns a sequence into scores."""

import torch
from overrides import overrides


class PooledClassifier(torch.nn.Module):
    """g is the mean and the maximum over the unmasked tokens, and f is linear."""

    def __init__(self, input_dim: int, outputs: int, dropout: float) -> None:
        super().__init__()
        self.dropout = torch.nn.Dropout(dropout)
        self.linear = torch.nn.Linear(2 * input_dim, outputs)

    @overrides(check_signature=False)
    def forward(self, tokens: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        padding = ~mask[..., None]
        # (batch, dim) each
        mean = tokens.masked_fill(padding, 0).sum(1) / mask.sum(1, keepdim=True)
        peak = tokens.masked_fill(padding, -torch.inf).amax(1)
        # (batch, outputs)
        return self.linear(self.dropout(torch.cat([mean, peak], -1))).float()
