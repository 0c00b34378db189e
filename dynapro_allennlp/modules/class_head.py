"""Equation 3: the class of an attribute's value, before and after the step."""

import torch
from allennlp.common import Lazy, Registrable
from allennlp.modules import Seq2SeqEncoder
from overrides import overrides

from dynapro_allennlp.modules.pooled_classifier import PooledClassifier


class ClassHead(torch.nn.Module, Registrable):
    default_implementation = "pooled"

    def __init__(self, input_dim: int, classes: int, encoder: Lazy[Seq2SeqEncoder], dropout: float = 0.1) -> None:
        super().__init__()
        self.encoder = encoder.construct(input_dim=input_dim)
        self.classifier = PooledClassifier(self.encoder.get_output_dim(), 2 * classes, dropout)

    @overrides(check_signature=False)
    def forward(self, tokens: torch.Tensor, mask: torch.Tensor, allowed: torch.Tensor) -> torch.Tensor:
        """Log-probabilities over the classes that `allowed` marks."""
        # (batch, k-1 and k, classes)
        logits = self.classifier(self.encoder(tokens, mask), mask).unflatten(-1, (2, -1))
        return logits.masked_fill(~allowed[:, None], -torch.inf).log_softmax(-1)


ClassHead.register("pooled")(ClassHead)
