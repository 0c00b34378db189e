from dynapro_allennlp.metrics.inconsistency import InconsistencyRates
from dynapro_allennlp.metrics.procedure_metric import Outcome
from tests.helpers import grid


def test_rates_are_shares_of_all_transitions_since_the_last_reset():
    procedure, metric = grid({"a": "-,?,?", "b": "?,?,?"}), InconsistencyRates()
    metric([Outcome(procedure, procedure, ["move", "create"])])
    metric([Outcome(procedure, procedure, ["move"])])
    assert metric.get_metric(reset=False) == {}
    rates = metric.get_metric(reset=True)
    assert rates == {"inconsistent_create": 1 / 8, "inconsistent_move": 2 / 8, "inconsistent_destroy": 0}
    assert metric.get_metric(reset=True) == {}
