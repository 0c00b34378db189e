import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given

from dynapro_allennlp.errors import InputError
from dynapro_allennlp.formats.reading import read_procedures
from dynapro_allennlp.scoring.document import LISTS
from dynapro_allennlp.scoring.pairing import pair_by_id
from dynapro_allennlp.scoring.scores import score
from tests.helpers import grid, grids


def document(predicted, gold):
    return score(pair_by_id([predicted], [gold]))["document"]


def test_every_figure_of_the_official_scripts(propara, command):
    cases = Path(propara, "scoring-cases")
    expected = json.loads((cases / "expected.json").read_text())
    assert len(expected) == 8
    for name, figures in expected.items():
        split = name.split(".")[-2]
        for gold in (f"propara:{split}", f"{propara}/aristo-leaderboard/propara/data/{split}/answers.tsv"):
            found = json.loads(command("dynapro", "score", cases / name, gold, "--json").out)
            assert {level: found[level] for level in figures} == figures, (name, gold)


def test_the_document_score_survives_without_the_sentence_gold(propara, monkeypatch, tmp_path, caplog):
    gold = read_procedures("propara:test")
    monkeypatch.setenv("DYNAPRO_DATA", str(tmp_path))
    assert score(pair_by_id(gold, gold)).keys() & {"document", "sentence"} == {"document"}
    assert "no sentence-level score" in caplog.text


@pytest.mark.parametrize(("place", "f1"), [("The Root", 1), ("plant roots", 0.667), ("?", 0.667), ("soil OR root", 1)])
def test_places_match_by_stem_as_one_string(place, f1):
    assert document(grid({"e": f"cup,{place}"}), grid({"e": "cup,roots"}))["moves"]["f1"] == f1


def test_predicting_nothing_is_precise_and_recalls_nothing():
    moves = document(grid({"e": "?,?"}), grid({"e": "a,b"}))["moves"]
    assert (moves["precision"], moves["recall"]) == (1, 0)


def test_places_on_which_the_official_script_divides_by_zero():
    assert document(grid({"e": "?,cup AND cups"}), grid({"e": "?,Cup AND Cups"}))["moves"]["f1"] == 1


@given(grids())
def test_the_gold_scores_one(gold):
    assert document(gold, gold)["f1"] == 1


@given(grids(), grids())
def test_scores_are_fractions_whatever_the_order_of_entities(gold, other):
    rows = [(other.timelines[i % len(other.timelines)].values * 7)[: len(gold.steps) + 1] for i in range(5)]
    timelines = [t.from_values(t.entity, t.attribute, row) for t, row in zip(gold.timelines, rows, strict=False)]
    scores = document(replace(gold, timelines=tuple(timelines)), gold)
    assert all(0 <= figure <= 1 for name in LISTS for figure in scores[name].values())
    assert scores == document(replace(gold, timelines=tuple(reversed(timelines))), gold)


@pytest.mark.parametrize(
    ("predictions", "words"),
    [
        ([grid({"water": "a,b"}, identifier="p-12")], r"no prediction for paragraph 'p12' \(the nearest is 'p-12'\)"),
        ([grid({"ice": "a,b", "Water": "a,b"}, identifier="p12")], r"'water' \(the nearest is 'Water'\)"),
        ([grid({"water": "a,b", "ice": "a,b"}, identifier="p12")], "'ice', which the gold lacks"),
        ([grid({"water": "a,b,c"}, identifier="p12")], "2 steps and its gold has 1"),
        ([grid({"water": "a,b"}, identifier=name) for name in ("p12", "p13")], "'p13' is not in the gold"),
        ([grid({"water": "a,b"}, identifier="p12")] * 1 + [grid({"water": "a,a"}, identifier="p12")], "its own id"),
    ],
)
def test_mismatches_are_named(predictions, words):
    with pytest.raises(InputError, match=words):
        score(pair_by_id(predictions, [grid({"water": "a,b"}, identifier="p12")]))
