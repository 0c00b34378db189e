import json
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest

from dynapro_allennlp import InputError, Tracker
from dynapro_allennlp.procedure.procedure import LIMITS
from tests.helpers import PROCEDURES, assert_same_tracking, run_script

RECORDS = [json.loads(line) for line in PROCEDURES.read_text().splitlines()]
TEXT = " ".join(RECORDS[0]["steps"])


@pytest.fixture(scope="module")
def tracker(trained):
    return Tracker.load(trained("dynapro_tiny_fast") / "model.tar.gz")


def test_text_steps_and_a_record_give_what_the_predictor_does(archive, predictor):
    tracker, record = Tracker.load(archive, precision="fp32"), RECORDS[0]
    expected = predictor.predict_json(record)["timelines"]
    for source in (TEXT, record["steps"]):
        assert tracker.track(source, record["entities"]).to_dict()["timelines"] == expected
    assert tracker.track(record).to_dict()["timelines"] == expected


def test_found_entities_are_tracked_as_given_ones_are(tracker):
    found = tracker.track(TEXT)
    assert [name.lower() for name in found] == RECORDS[0]["entities"]
    assert_same_tracking(found.procedure, tracker.track(TEXT, found.entities).procedure)


def test_a_model_with_no_finder_asks_for_entities(trained):
    with pytest.raises(InputError, match="cannot find them"):
        Tracker.load(trained("dynapro_tiny") / "model.tar.gz").track(TEXT)


def test_layout_changes_no_answer_and_offsets_slice_the_text(tracker):
    text = "# Rain\r\n" + "".join(f"{n}. {step}\r\n" for n, step in enumerate(RECORDS[0]["steps"], 1))
    text = text.replace("the ", "the\r\n    ").replace("puddle", "**puddle**")
    record, clean = (tracker.track(source, "RAIN").to_dict() for source in (text, TEXT))
    states = record["timelines"][0]["states"]
    assert [(s["value"], s["confidence"]) for s in states] == [
        (s["value"], s["confidence"]) for s in clean["timelines"][0]["states"]
    ]
    spans = [(record["step_offsets"][s["step"] - 1], s) for s in states if "step" in s]
    assert spans
    assert all(text[at + s["start"] : at + s["end"]] == s["value"] for at, s in spans)


def test_an_entity_that_is_never_mentioned_is_flagged(tracker):
    result = tracker.track("The leaves fall on a knife.", ["Leaf", "knives", "unicorn"])
    assert result.unmentioned == result.to_dict()["unmentioned"] == ["unicorn"]
    assert "only guessed: unicorn" in repr(result)


def test_track_many_streams_and_leaves_an_error_in_its_place(tracker):
    endless = (TEXT if number != 1 else {"text": 5} for number in count())
    first, second, third = islice(tracker.track_many(endless), 3)
    assert (first.id, second.to_dict()["line"], third.id) == ("1", 2, "3")


def test_finding_too_many_entities_spoils_only_that_procedure(tracker, monkeypatch):
    monkeypatch.setitem(LIMITS, "entities", 1)
    many, given = tracker.track_many([TEXT, {"text": TEXT, "entities": ["rain"]}])
    assert "the limit is 1" in str(many)
    assert given.entities == ["rain"]


def test_threads_may_share_a_tracker(tracker):
    texts = [" ".join(record["steps"]) for record in RECORDS] * 3
    with ThreadPoolExecutor(4) as pool:
        for together, text in zip(list(pool.map(tracker.track, texts)), texts, strict=True):
            assert_same_tracking(together.procedure, tracker.track(text).procedure)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda tracker: tracker.track(" "), "no steps"),
        (lambda tracker: tracker.track(None), 'no "steps" or "text"'),
        (lambda tracker: tracker.track(TEXT, [3]), "make it a string"),
        (lambda tracker: tracker.track({"text": TEXT, "entity": "rain"}), "rename it"),
        (lambda tracker: tracker.track(TEXT, attributes="colour"), "choose from location"),
        (lambda tracker: tracker.track_many(TEXT), "put it in a list"),
        (lambda tracker: Tracker.load("absent.tar.gz"), "no such archive"),
    ],
)
def test_a_mistake_is_named(tracker, call, message):
    with pytest.raises(InputError, match=message):
        call(tracker)


def test_importing_the_tracker_loads_no_other_library():
    code = """
import sys
before = set(sys.modules)
from dynapro_allennlp import Tracker
print(*{name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names, "logging" in sys.modules)
"""
    assert run_script("python", "-c", code).out.split() == ["dynapro_allennlp", "False"]
