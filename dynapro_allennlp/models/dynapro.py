"""The paper's model, equations 2 to 8."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, Dict, NamedTuple, Optional

import numpy as np
import torch
from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.modules import TokenEmbedder
from overrides import overrides
from torch.nn.functional import nll_loss

from dynapro_allennlp.dataset_readers.dynapro import PADDING, Text
from dynapro_allennlp.decoding.evidence import EvidenceReader
from dynapro_allennlp.decoding.stepwise import StepwiseDecoder, unsupported_transitions
from dynapro_allennlp.errors import InputError
from dynapro_allennlp.framework.batching import similar_lengths
from dynapro_allennlp.framework.precision import mixed_precision
from dynapro_allennlp.metrics.procedure_metric import Outcome
from dynapro_allennlp.models.procedure_model import ProcedureModel
from dynapro_allennlp.modules.attribute_aware import AttributeAwareRepresentation
from dynapro_allennlp.modules.class_head import ClassHead
from dynapro_allennlp.modules.span_head import SpanHead
from dynapro_allennlp.modules.transition_head import TransitionHead
from dynapro_allennlp.procedure.labels import IGNORED, SPAN, TRANSITIONS

_TOKENS_PER_PASS = 2048


class Distributions(NamedTuple):
    """Log-probabilities for a batch of contexts."""

    classes: torch.Tensor  # (batch, k-1 and k, classes)
    spans: torch.Tensor  # (batch, k-1 and k, start and end, tokens)
    transitions: torch.Tensor  # (batch, transitions)


@Model.register("dynapro")
class DynaPro(ProcedureModel):
    allowed_classes: torch.Tensor
    allowed_transitions: torch.Tensor

    def __init__(
        self,
        vocab: Vocabulary,
        embedder: TokenEmbedder,
        class_head: Lazy[ClassHead],
        span_head: Lazy[SpanHead],
        attribute_aware: Lazy[AttributeAwareRepresentation],
        transition_head: Lazy[TransitionHead],
        decoder: StepwiseDecoder,
        max_span_pieces: int = 5,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        dim, labels = embedder.get_output_dim(), self.labels
        self.embedder = embedder
        self.class_head = class_head.construct(input_dim=dim, classes=len(labels.classes))
        self.span_head = span_head.construct(input_dim=dim)
        self.attribute_aware = attribute_aware.construct(input_dim=dim, classes=len(labels.classes))
        self.transition_head = transition_head.construct(input_dim=dim, aware_dim=self.attribute_aware.output_dim)
        self.decoder = decoder
        self._max_span_pieces = max_span_pieces
        for name, every, of in (
            ("allowed_classes", labels.classes, labels.classes_of),
            ("allowed_transitions", TRANSITIONS, labels.transitions_of),
        ):
            allowed = [[label in of(attribute) for label in every] for attribute in labels.attributes]
            self.register_buffer(name, torch.tensor(allowed), persistent=False)

    @overrides(check_signature=False)
    def forward(
        self,
        token_ids: torch.Tensor,
        type_ids: torch.Tensor,
        token_classes: torch.Tensor,
        attributes: torch.Tensor,
        state_labels: torch.Tensor,
        transition_labels: torch.Tensor,
        texts: Optional[list[Text]] = None,
    ) -> Dict[str, Any]:
        """Each tensor has one row for each context. Contexts are read in groups of like length."""
        lengths = (token_classes != PADDING).sum(1).tolist()
        losses, probabilities = [], {}
        for rows in similar_lengths(lengths, _TOKENS_PER_PASS):
            width = max(lengths[row] for row in rows)
            classes = token_classes[rows, :width]
            found = self.distributions(token_ids[rows, :width], type_ids[rows, :width], classes, attributes[rows])
            losses.append(self.loss(found, state_labels[rows], transition_labels[rows]))
            if not self.training:
                in_text = (classes == self.labels.classes.index(SPAN)).cpu().numpy()
                arrays = (tensor.detach().exp().cpu().numpy() for tensor in found)
                for row, text, of_classes, of_spans, of_transitions in zip(rows, in_text, *arrays, strict=True):
                    probabilities[row] = of_classes, of_spans[..., text], of_transitions
        output: dict[str, Any] = {"loss": torch.stack(losses).sum() / len(lengths)}
        if not self.training:
            if texts is None:
                raise InputError("scores need whole procedures; set a validation reader without single_contexts.")
            in_order = (probabilities[row] for row in range(len(lengths)))
            output["procedures"] = self._report([self._decode(text, in_order) for text in texts])
        return output

    def distributions(
        self, token_ids: torch.Tensor, type_ids: torch.Tensor, token_classes: torch.Tensor, attributes: torch.Tensor
    ) -> Distributions:
        mask = token_classes != PADDING
        with mixed_precision(token_ids.device, enabled=self.training):
            # Equation 2. (batch, tokens, dim)
            tokens = self.embedder(token_ids, type_ids, mask)
            # Class tokens share the span distribution with the text, or equation 5 would zero them.
            spans = self.span_head(tokens, token_classes >= 0)
            classes = self.class_head(tokens, token_classes, spans, self.allowed_classes[attributes])
            aware = self.attribute_aware(tokens, token_classes, classes, spans)
            transitions = self.transition_head(tokens, aware, mask, self.allowed_transitions[attributes])
        return Distributions(classes, spans, transitions)

    @staticmethod
    def loss(found: Distributions, state_labels: torch.Tensor, transition_labels: torch.Tensor) -> torch.Tensor:
        """Equation 8, summed over the contexts. A span's loss is the mean of its start's and its end's."""

        def total(log_probabilities: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
            return nll_loss(log_probabilities.flatten(0, -2), labels.flatten(), ignore_index=IGNORED, reduction="sum")

        return (
            total(found.classes, state_labels[..., 0])
            + total(found.spans, state_labels[..., 1:]) / 2
            + total(found.transitions, transition_labels)
        )

    def _decode(self, text: Text, contexts: Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]) -> Outcome:
        """Takes this procedure's contexts from `contexts`, which the reader orders by entity, attribute and step."""
        procedure = text.procedure
        evidence = EvidenceReader(text, self.labels, self._max_span_pieces)
        timelines, unsupported = [], []
        for entity in procedure.entities:
            for attribute in self.labels.attributes:
                steps = [evidence.read(attribute, *context) for context in islice(contexts, len(procedure.steps))]
                timelines.append(self.decoder.decode(entity.name, attribute.name, steps))
                unsupported += unsupported_transitions(timelines[-1], steps)
        return Outcome(procedure.tracked(timelines), procedure, unsupported)
