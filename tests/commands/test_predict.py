import json

import pytest

from tests.helpers import CONFIGS, PROCEDURES, write_records

RECORD = {"id": "a", "text": "Pour the water into a cup. Boil it.", "entities": [" Water ;liquid"]}


@pytest.mark.parametrize(
    ("config", "overrides"),
    [
        ("dynapro_tiny", {"trainer.num_epochs": 8}),
        ("dynapro_tiny", {"trainer.num_epochs": 8, "model.decoder.type": "attributes_only"}),
        ("dynapro_tiny_fast", {"trainer.num_epochs": 7}),
    ],
)
def test_validation_evaluate_and_score_agree(command, tmp_path, config, overrides):
    """On a half-trained model, whose figures are far from both 0 and 1."""
    command("allennlp", "train", CONFIGS / f"{config}.jsonnet", "-s", tmp_path / "run", "-o", json.dumps(overrides))
    archive = tmp_path / "run" / "model.tar.gz"
    validation = json.loads((tmp_path / "run" / "metrics.json").read_text())
    evaluated = json.loads(command("allennlp", "evaluate", archive, PROCEDURES, "--batch-size", 5).out)
    del evaluated["loss"]
    rates = {"inconsistent_create", "inconsistent_move", "inconsistent_destroy"}
    assert (rates < evaluated.keys()) == (config == "dynapro_tiny")
    assert evaluated == {name: validation[f"best_validation_{name}"] for name in evaluated}
    assert 0.1 < evaluated["document_f1"] < 0.99
    for output in (tmp_path / "out.jsonl", tmp_path / "out.tsv"):
        assert (
            command(
                "allennlp", "predict", archive, PROCEDURES, "--output-file", output, "--silent", "--precision=fp32"
            ).out
            == ""
        )
        scored = json.loads(command("dynapro", "score", output, PROCEDURES, "--json").out)
        assert scored["document"]["f1"] == evaluated["document_f1"]
    assert output.read_text().startswith("puddle\t1\train\t")


def test_evaluate_writes_what_predict_does(command, archive, tmp_path):
    command("allennlp", "evaluate", archive, PROCEDURES, "--predictions-output-file", tmp_path / "out")
    assert (tmp_path / "out").read_text() == command("allennlp", "predict", archive, PROCEDURES, "--precision=fp32").out


def test_the_output_is_the_documented_record(command, archive, tmp_path):
    result = json.loads(command("allennlp", "predict", archive, write_records(tmp_path / "in", RECORD)).out)
    keys = ["id", "steps", "step_offsets", "timelines", "inputs", "outputs", "conversions", "moves", "dependencies"]
    assert list(result) == keys
    [timeline] = result["timelines"]
    assert timeline["entity"] == RECORD["entities"][0]
    assert (len(timeline["states"]), len(timeline["transitions"])) == (3, 2)


def test_bad_records_get_errors_in_their_place(command, archive, tmp_path):
    path = write_records(tmp_path / "in", RECORD, {"steps": 3}, RECORD | {"text": "water " * 60_000}, RECORD)
    result = command("allennlp", "predict", archive, path)
    assert [json.loads(line).get("line") for line in result.out.splitlines()] == [None, 2, 3, None]
    assert result.status == 1
    assert "line 2" in result.err


def test_a_failed_start_leaves_files_alone(command, archive, tmp_path):
    kept = write_records(tmp_path / "kept", RECORD)
    for source in (tmp_path / "absent", kept):
        assert command("allennlp", "predict", archive, source, "--output-file", kept).status == 1
        assert json.loads(kept.read_text()) == RECORD
