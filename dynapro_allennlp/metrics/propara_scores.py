"""The document-level and sentence-level scores, exactly as `dynapro score` gives them."""

from collections.abc import Iterator
from typing import Any

from allennlp.training.metrics import Metric
from overrides import overrides

from dynapro_allennlp.metrics.procedure_metric import Outcome, ProcedureMetric
from dynapro_allennlp.scoring.scores import score


@Metric.register("propara_scores")
class ProParaScores(ProcedureMetric):
    """Names join the keys of `dynapro score --json`: `document_f1`, `document_moves_recall`, `sentence_macro`."""

    @overrides
    def _compute(self, outcomes: list[Outcome]) -> dict[str, float]:
        return dict(_flatten(score([(outcome.predicted, outcome.gold) for outcome in outcomes])))


def _flatten(scores: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, float]]:
    for name, value in scores.items():
        if not isinstance(value, dict):
            yield prefix + name, value
        elif name != "questions":
            yield from _flatten(value, f"{prefix}{name}_")
