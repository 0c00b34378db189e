import pytest

from dynapro_allennlp.formats.reading import read_procedures
from dynapro_allennlp.formats.records import from_record
from tests.helpers import PROCEDURES

RECORD = {"steps": ["Pour the water into a cup."], "entities": ["water"]}


def test_all_four_predict_methods_agree(predictor):
    instance = predictor._json_to_instance(RECORD)
    expected = predictor.predict_json(RECORD)
    assert predictor.predict_instance(instance) == expected
    assert predictor.predict_batch_json([RECORD]) == predictor.predict_batch_instance([instance]) == [expected]


def test_offsets_slice_the_steps(predictor):
    spans = [
        (state.value, procedure.steps[state.step - 1][state.start : state.end])
        for procedure in predictor.track(read_procedures(PROCEDURES))
        for timeline in procedure.timelines
        for state in timeline.states
        if state.value not in ("-", "?")
    ]
    assert len(spans) > 40
    assert all(value == piece for value, piece in spans)


@pytest.mark.parametrize(
    "steps", [["Café 😀 水を注ぐ </s> [SEP]"], ["", "Boil it.", ""], ["..."], ["\u200b"], ["\x00\u200b", "cup"]]
)
def test_odd_text_is_tracked(predictor, steps):
    [tracked] = predictor.track([from_record({"steps": steps, "entities": ["水", "it", "it"]})])
    assert [len(timeline.states) for timeline in tracked.timelines] == [len(steps) + 1] * 3
