from dynapro_allennlp.formats.reading import read_procedures
from dynapro_allennlp.metrics.procedure_metric import Outcome
from dynapro_allennlp.metrics.propara_scores import ProParaScores


def test_the_sentence_level_comes_with_the_test_set_alone(propara):
    def metrics(split):
        metric = ProParaScores()
        metric([Outcome(gold, gold) for gold in read_procedures(split)])
        return metric.get_metric(reset=True)

    on_test = metrics("propara:test")
    assert (on_test["document_moves_f1"], on_test["sentence_cat1"], on_test["sentence_macro"]) == (1, 0.9207, 0.8238)
    assert "sentence_macro" not in metrics("propara:dev")
