"""A metric over whole procedures, which can only be computed once all have been seen."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, Dict, NamedTuple

import torch.distributed as dist
from allennlp.common.util import is_distributed
from allennlp.training.metrics import Metric
from overrides import overrides

from dynapro_allennlp.procedure import Procedure


class Outcome(NamedTuple):
    """`unsupported` lists the transitions that the model predicted against its own attribute values."""

    predicted: Procedure
    gold: Procedure
    unsupported: Sequence[str] = ()


class ProcedureMetric(Metric):
    supports_distributed = True

    def __init__(self) -> None:
        self._outcomes: list[Outcome] = []

    @overrides(check_signature=False)
    def __call__(self, outcomes: Sequence[Outcome]) -> None:
        self._outcomes += outcomes

    @overrides
    def get_metric(self, reset: bool) -> Dict[str, float]:
        if not reset:  # AllenNLP asks after every batch.
            return {}
        shares: list[Any] = [self._outcomes]
        if is_distributed():
            shares *= dist.get_world_size()
            dist.all_gather_object(shares, self._outcomes)
        self.reset()
        outcomes = list(chain.from_iterable(shares))
        return self._compute(outcomes) if outcomes else {}

    @overrides
    def reset(self) -> None:
        self._outcomes = []

    def _compute(self, outcomes: list[Outcome]) -> dict[str, float]:
        raise NotImplementedError
