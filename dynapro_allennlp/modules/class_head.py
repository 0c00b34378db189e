"""Equation 3: the class of an attribute's value, before and after the step."""

import torch
from allennlp.common import Lazy, Registrable
from allennlp.modules import Seq2SeqEncoder
from overrides import overrides

from dynapro_allennlp.dataset_readers.dynapro import PADDING
from dynapro_allennlp.modules.pooled_classifier import PooledClassifier


class ClassHead(torch.nn.Module, Registrable):
    default_implementation = "pooled"

    @overrides(check_signature=False)
    def forward(
        self, tokens: torch.Tensor, token_classes: torch.Tensor, spans: torch.Tensor, allowed: torch.Tensor
    ) -> torch.Tensor:
        """Log-probabilities over the classes that `allowed` marks."""
        return self._logits(tokens, token_classes, spans).masked_fill(~allowed[:, None], -torch.inf).log_softmax(-1)

    def _logits(self, tokens: torch.Tensor, token_classes: torch.Tensor, spans: torch.Tensor) -> torch.Tensor:
        """(batch, k-1 and k, classes)"""
        raise NotImplementedError


@ClassHead.register("pooled")
class PooledClassHead(ClassHead):
    def __init__(self, input_dim: int, classes: int, encoder: Lazy[Seq2SeqEncoder], dropout: float = 0.1) -> None:
        super().__init__()
        self.encoder = encoder.construct(input_dim=input_dim)
        self.classifier = PooledClassifier(self.encoder.get_output_dim(), 2 * classes, dropout)

    @overrides
    def _logits(self, tokens: torch.Tensor, token_classes: torch.Tensor, spans: torch.Tensor) -> torch.Tensor:
        mask = token_classes != PADDING
        return self.classifier(self.encoder(tokens, mask), mask).unflatten(-1, (2, -1))


@ClassHead.register("from_spans")
class ClassesFromSpans(ClassHead):
    """Has no weights: a class is as likely as a span is to start on one of its tokens."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self._classes = classes

    @overrides
    def _logits(self, tokens: torch.Tensor, token_classes: torch.Tensor, spans: torch.Tensor) -> torch.Tensor:
        index = token_classes.clamp(min=0)[:, None].expand(-1, 2, -1)
        chances = spans.new_full((len(spans), 2, self._classes), 1e-12).scatter_add(2, index, spans[:, :, 0].exp())
        return chances.log()
