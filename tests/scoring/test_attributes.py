from dataclasses import replace

import pytest
from hypothesis import given

from dynapro_allennlp.errors import InputError
from dynapro_allennlp.procedure import Timeline
from dynapro_allennlp.scoring.scores import score
from tests.helpers import grid, grids


def colours(row, entity="door"):
    values = [value or None for value in row.split(",")]
    return replace(grid({entity: row}), timelines=(Timeline.from_values(entity, "colour", values),))


def test_each_figure_by_hand():
    # Step 1 is right, step 2 has the wrong value, step 3 is early and step 4 is then missed.
    scores = score([(colours("?,Red,pink,blue,blue,blue"), colours("?,red,green,green,blue,-"))])
    assert scores["attributes"]["colour"] == {
        "change": {"precision": 0.33333, "recall": 0.25, "f1": 0.28571},
        "change_step": {"precision": 0.66667, "recall": 0.5, "f1": 0.57143},
        "new_value_accuracy": 0.5,
        "state_accuracy": 0.5,
        "no_change_state_accuracy": 0.16667,
        "gold_changes": 4,
    }
    assert list(scores) == ["attributes", "mean", "events"]


def test_what_is_unlabelled_does_not_count():
    figures = score([(colours("blue,red,pink,red,green"), colours(",red,,red,green"))])["attributes"]["colour"]
    assert (figures["change"]["f1"], figures["state_accuracy"], figures["gold_changes"]) == (1, 1, 1)


def test_an_attribute_that_was_not_tracked_has_no_score():
    gold = grid({"door": "a,b"})
    gold = replace(gold, timelines=gold.timelines + colours("?,red").timelines)
    assert list(score([(colours("?,red"), gold)])["attributes"]) == ["colour"]


def test_a_missing_entity_is_named():
    with pytest.raises(InputError, match=r"no colour for the gold's entity 'door' \(the nearest is 'Door'\)"):
        score([(colours("?,red", "Door"), colours("?,red"))])


@given(grids())
def test_the_gold_scores_one(gold):
    scores = score([(gold, gold)])
    figures = scores["attributes"]["location"]
    assert figures["state_accuracy"] == scores["derived_dependencies"]["f1"] == 1
    assert figures["change"]["f1"] == figures["new_value_accuracy"] == bool(figures["gold_changes"])
