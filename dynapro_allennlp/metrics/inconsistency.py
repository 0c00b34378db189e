"""Section 5.6: how often a predicted transition disagrees with the predicted attribute values."""

from collections import Counter

from allennlp.training.metrics import Metric
from overrides import overrides

from dynapro_allennlp.metrics.procedure_metric import Outcome, ProcedureMetric
from dynapro_allennlp.procedure import CREATE, DESTROY, LOCATION, MOVE


@Metric.register("inconsistency")
class InconsistencyRates(ProcedureMetric):
    """Each rate is a share of all location transitions, `none` included."""

    @overrides
    def _compute(self, outcomes: list[Outcome]) -> dict[str, float]:
        total = sum(len(t.transitions) for outcome in outcomes for t in outcome.predicted.timelines_of(LOCATION))
        counts = Counter(kind for outcome in outcomes for kind in outcome.unsupported)
        return {f"inconsistent_{kind}": counts[kind] / total for kind in (CREATE, MOVE, DESTROY) if total}
