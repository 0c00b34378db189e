"""Every score, exactly as `dynapro score` gives it."""

from collections.abc import Iterator
from typing import Any, Optional

from allennlp.training.metrics import Metric
from overrides import overrides

from dynapro_allennlp.formats.dependency_sheet import read_dependency_sheet
from dynapro_allennlp.metrics.procedure_metric import Outcome, ProcedureMetric
from dynapro_allennlp.scoring.scores import score


@Metric.register("propara_scores")
class ProParaScores(ProcedureMetric):
    """Names join the keys of `dynapro score --json`: `document_f1`, `document_moves_recall`, `mean_change_f1`.

    `dependencies` is a CSV file of annotated dependencies, to use in place of those derived from the gold.
    """

    def __init__(self, dependencies: Optional[str] = None) -> None:
        super().__init__()
        self._sheet = dependencies

    @overrides
    def _compute(self, outcomes: list[Outcome]) -> dict[str, float]:
        edges = read_dependency_sheet(self._sheet) if self._sheet else None
        return dict(_flatten(score([(outcome.predicted, outcome.gold) for outcome in outcomes], edges)))


def _flatten(scores: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, float]]:
    for name, value in scores.items():
        if not isinstance(value, dict):
            yield prefix + name, value
        elif prefix + name != "sentence_questions":
            yield from _flatten(value, f"{prefix}{name}_")
