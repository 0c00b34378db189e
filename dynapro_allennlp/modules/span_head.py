"""Equation 4: where an attribute's value starts and ends, before and after the step."""

import torch
from allennlp.common import Registrable
from overrides import overrides


class SpanHead(torch.nn.Module, Registrable):
    default_implementation = "start_end"

    def __init__(self, input_dim: int, dropout: float = 0.1) -> None:
        super().__init__()
        self.scorer = torch.nn.Sequential(torch.nn.GELU(), torch.nn.Dropout(dropout), torch.nn.Linear(input_dim, 4))

    @overrides(check_signature=False)
    def forward(self, tokens: torch.Tensor, allowed: torch.Tensor) -> torch.Tensor:
        """Log-probabilities over the tokens that `allowed` marks."""
        # (batch, k-1 and k, start and end, tokens)
        logits = self.scorer(tokens).float().transpose(1, 2).unflatten(1, (2, 2))
        return logits.masked_fill(~allowed[:, None, None], -torch.inf).log_softmax(-1)


SpanHead.register("start_end")(SpanHead)
