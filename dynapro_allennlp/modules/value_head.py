"""Any attribute whose one transition is `change`: each step either keeps its value or sets one."""

from collections.abc import Sequence

import torch
from allennlp.common import FromParams
from overrides import overrides
from torch.nn.functional import one_hot

from dynapro_allennlp.decoding.track import VALUES_KEPT, Track
from dynapro_allennlp.decoding.updates import decode_updates
from dynapro_allennlp.modules.branch import Encoded
from dynapro_allennlp.modules.place_head import PlaceHead
from dynapro_allennlp.procedure import Timeline
from dynapro_allennlp.procedure.labels import IGNORED

_SET_PRIOR = -2.0  # Most steps leave most entities alone.
# A step may set the value that already holds, as when hot water is boiled. That earns less than keeping it, or a
# model could set every state anew, and then forget it in the next window.
_RESTATED = 0.5


class ValueHead(torch.nn.Module, FromParams):
    """Values are numbered nowhere, unknown, and then the `classes` or, given a `span_head`, the passage's spans.

    `eagerness` multiplies the odds of a change in decoding. Labels that miss many changes call for more than 1.
    """

    def __init__(self, dim: int, classes: int, dropout: float, eagerness: float = 1.0) -> None:
        super().__init__()
        self._eagerness = eagerness
        self.span_head: PlaceHead | None = None
        self.start, self.step = (
            torch.nn.Sequential(
                torch.nn.Dropout(dropout), torch.nn.Linear(dim, dim), torch.nn.GELU(), torch.nn.Linear(dim, 3 + classes)
            )
            for _ in range(2)
        )

    @overrides(check_signature=False)
    def forward(self, states: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The chance that each step sets a value, (rows, steps), and of each value, (rows, steps + 1, values)."""
        logits = torch.cat([self.start(states[:, :1]), self.step(states[:, 1:])], 1).float()
        return (logits[:, 1:, 0] + _SET_PRIOR).sigmoid(), logits[..., 1:].softmax(-1)

    def loss(self, encoded: Encoded, labels: torch.Tensor) -> torch.Tensor:
        """Minus the log-probability of the labelled states, summed over all that the others may have been."""
        sets, values = self(encoded.states)
        if self.span_head:
            values = torch.cat([values[..., :1], values[..., 1:] * self.span_head(encoded).totals], -1)
        known = labels[..., :1] != IGNORED
        # (rows, steps + 1, values): zeros where there is no label.
        gold = one_hot(labels[..., 0].clamp(min=0), values.size(-1)) * known
        arrivals = sets[..., None] * values[:, 1:] * (1 - (1 - _RESTATED) * gold[:, :-1] * gold[:, 1:])
        beliefs = [values[:, 0]]
        for step in range(sets.size(1)):
            before = torch.where(known[:, step], gold[:, step], beliefs[-1])
            beliefs.append((1 - sets[:, step, None]) * before + arrivals[:, step])
        return -(((torch.stack(beliefs, 1) * gold).sum(-1, keepdim=True) + 1e-12).log() * known).sum()

    def evidence(self, encoded: Encoded) -> tuple[torch.Tensor, ...]:
        """The fields of `RowEvidence`, for all rows."""
        sets, values = self(encoded.states)
        # `RowEvidence` has unknown before nowhere, because a span head gives unknown the number 0.
        candidates = -torch.tensor([1, 0, *range(2, values.size(-1))], device=values.device).expand_as(values)
        if self.span_head:
            chances, spans = self.span_head(encoded).likeliest(VALUES_KEPT)
            values = torch.cat([values[..., :1], values[..., 1:] * chances], -1)
            candidates = torch.cat([candidates[..., :1], spans], -1)
        chances, best = values.topk(min(VALUES_KEPT, values.size(-1)))
        return sets[:, :0], sets[..., None], chances, candidates.gather(-1, best)

    def decode(self, tracks: Sequence[Track]) -> list[Timeline]:
        return [decode_updates(track, self._eagerness) for track in tracks]
