import json

import pytest

from dynapro_allennlp.errors import InputError
from dynapro_allennlp.formats.dependency_sheet import read_dependency_sheet
from dynapro_allennlp.formats.reading import read_procedures
from dynapro_allennlp.scoring.scores import score
from tests.helpers import PROCEDURES, grid

STEPS = ["Water fills the pot.", "Wait.", "The water becomes steam.", "The steam rises."]
GOLD = grid({"water": "tap,pot,pot,-,-", "steam; vapor": "-,-,-,pot,sky"}, STEPS, "7")
HEADER = "PID,StepNo,enables,EnabledStepNo,Step,enables,EnabledStep,State Change,Entity,FromLoc,ToLoc,Type\n"
SHEET = (
    HEADER + '7,1,enables,3,"Water fills,\nthe pot.",enables,x,MOVE,water,tap,the pots,changed\n'
    "7,2,,,Wait.,,,,,,,\n7,3,enables,4,x,enables,x,CREATE,vapor,,pot,changed\n"
)


def sheet(tmp_path, text):
    (tmp_path / "edges.csv").write_bytes(text.encode())
    return str(tmp_path / "edges.csv")


def test_each_element_of_an_aligned_edge_counts():
    # The move has five elements of six. The creation comes a step early, and so has no partner.
    predicted = grid({"water": "?,pot,pot,-,-", "steam; vapor": "-,-,pot,pot,pot"}, STEPS)
    assert set(score([(predicted, GOLD)])["derived_dependencies"].values()) == {round(5 / 12, 5)}


def test_predicting_no_edge_scores_nothing():
    predicted = grid({"water": "?,?,?,?,?", "steam; vapor": "?,?,?,?,?"}, STEPS)
    assert score([(predicted, GOLD)])["derived_dependencies"] == {"precision": 1, "recall": 0, "f1": 0}


@pytest.mark.parametrize(
    "text",
    [
        SHEET,
        SHEET.replace("7,1,", "7.0,1.0,"),
        "\ufeffEdges\r\n\r\n" + SHEET.lower().replace(",", ";").replace("\n", "\r\n"),
    ],
)
def test_annotated_edges_take_the_place_of_derived_ones(tmp_path, text):
    scores = score([(GOLD, GOLD)], read_dependency_sheet(sheet(tmp_path, text)))
    assert scores["dependencies"]["f1"] == 1
    assert "derived_dependencies" not in scores


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("ToLoc", "To", "no header row"),
        ("CREATE", "BORN", "line 5.*'BORN'"),
        ("7,3", "7,x", "line 5.*'x'"),
        ("7,", "8,", "'7' is not in"),
    ],
)
def test_faults_are_named(tmp_path, old, new, words):
    with pytest.raises(InputError, match=words):
        score([(GOLD, GOLD)], read_dependency_sheet(sheet(tmp_path, SHEET.replace(old, new))))


def test_both_commands_take_a_sheet(archive, command, tmp_path):
    rows = "".join(f"{procedure.id},1,,2,,,,MOVE,water,tap,kettle,\n" for procedure in read_procedures(PROCEDURES))
    edges, predictions = sheet(tmp_path, HEADER + rows), tmp_path / "predictions.jsonl"
    options = "--dependencies", edges, "--predictions-output-file", predictions
    metrics = json.loads(command("allennlp", "evaluate", archive, PROCEDURES, *options).out)
    scores = json.loads(command("dynapro", "score", predictions, PROCEDURES, "--dependencies", edges, "--json").out)
    assert 0 < metrics["dependencies_f1"] == scores["dependencies"]["f1"] < 0.5
