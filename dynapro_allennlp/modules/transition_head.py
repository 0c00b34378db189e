"""Equation 7: the step's transition, from the entity-aware and attribute-aware representations."""

import torch
from allennlp.common import Lazy, Registrable
from allennlp.modules import Seq2SeqEncoder
from overrides import overrides

from dynapro_allennlp.modules.pooled_classifier import PooledClassifier
from dynapro_allennlp.procedure.labels import TRANSITIONS


class TransitionHead(torch.nn.Module, Registrable):
    default_implementation = "pooled"

    @overrides(check_signature=False)
    def forward(
        self, tokens: torch.Tensor, aware: torch.Tensor, mask: torch.Tensor, allowed: torch.Tensor
    ) -> torch.Tensor:
        """Log-probabilities over the transitions that `allowed` marks."""
        return self._logits(tokens, aware, mask).masked_fill(~allowed, -torch.inf).log_softmax(-1)

    def _logits(self, tokens: torch.Tensor, aware: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """(batch, transitions)"""
        raise NotImplementedError


@TransitionHead.register("pooled")
class PooledTransitionHead(TransitionHead):
    def __init__(self, input_dim: int, aware_dim: int, encoder: Lazy[Seq2SeqEncoder], dropout: float = 0.1) -> None:
        super().__init__()
        self.encoder = encoder.construct(input_dim=input_dim + aware_dim)
        self.classifier = PooledClassifier(input_dim + self.encoder.get_output_dim(), len(TRANSITIONS), dropout)

    @overrides
    def _logits(self, tokens: torch.Tensor, aware: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        # R_seq. (batch, tokens, encoder dim)
        sequence = self.encoder(torch.cat([tokens, aware], -1), mask)
        return self.classifier(torch.cat([tokens, sequence], -1), mask)


@TransitionHead.register("none")
class NoTransitionHead(TransitionHead):
    """Finds every transition as likely, and so teaches nothing. Goes with the decoder `attributes_only`."""

    def __init__(self) -> None:
        super().__init__()

    @overrides
    def _logits(self, tokens: torch.Tensor, aware: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return torch.zeros(len(tokens), len(TRANSITIONS), device=tokens.device)
