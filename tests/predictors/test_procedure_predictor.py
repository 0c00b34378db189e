from dataclasses import replace

import pytest

from dynapro_allennlp.formats.reading import read_procedures
from dynapro_allennlp.formats.records import from_record
from tests.helpers import PROCEDURES, assert_same_tracking

GOLD = read_procedures(PROCEDURES)
RECORD = {"steps": ["Pour the water into a cup."], "entities": ["water"]}


def test_all_four_predict_methods_agree(predictor):
    instance = predictor._json_to_instance(RECORD)
    expected = predictor.predict_json(RECORD)
    assert predictor.predict_instance(instance) == expected
    assert predictor.predict_batch_json([RECORD]) == predictor.predict_batch_instance([instance]) == [expected]


def test_batch_mates_change_no_prediction(predictor):
    for alone, together in zip(predictor.track(GOLD, batch_size=1), predictor.track(GOLD), strict=True):
        assert_same_tracking(alone, together)


def test_an_entity_is_tracked_alike_whatever_the_others(predictor):
    [together] = predictor.track([GOLD[1]])
    [backwards] = predictor.track([replace(GOLD[1], entities=GOLD[1].entities[::-1])])
    assert_same_tracking(together, replace(backwards, entities=together.entities, timelines=backwards.timelines[::-1]))
    [alone] = predictor.track([replace(GOLD[1], entities=GOLD[1].entities[:1])])
    assert_same_tracking(alone, replace(together, entities=alone.entities, timelines=together.timelines[:1]))


def test_prediction_keeps_nothing(predictor):
    list(predictor.track(GOLD))
    assert predictor._model.get_metrics(reset=True) == {}


def test_offsets_slice_the_steps(predictor):
    spans = [
        (state.value, procedure.steps[state.step - 1][state.start : state.end])
        for procedure in predictor.track(GOLD)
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
