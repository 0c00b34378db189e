import csv
import json
import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from tests.helpers import PROCEDURES, write_records

TEXT = " ".join(json.loads(PROCEDURES.read_text().splitlines()[0])["steps"])


@pytest.fixture
def model(trained):
    return trained("dynapro_tiny_fast") / "model.tar.gz"


@pytest.fixture
def track(command, model):
    return lambda *args: command("dynapro", "track", "--model", model, *args)


@pytest.fixture
def text(tmp_path):
    (tmp_path / "rain.txt").write_text(TEXT)
    return tmp_path / "rain.txt"


def test_a_pipe_gets_a_grid_and_no_chatter(model, tmp_path):
    (tmp_path / ".allennlp_plugins").write_text("planted")
    (tmp_path / "planted.py").write_text("raise SystemExit('ran code from the folder')")
    command = [Path(sys.executable).with_name("dynapro"), "track", "--model", model]
    done = subprocess.run(command, input=TEXT, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "+ puddle" in done.stdout


def test_json_is_what_allennlp_predict_writes(track, command, model):
    assert track(PROCEDURES, "--format", "json").out == command("allennlp", "predict", model, PROCEDURES).out


def test_prose_that_looks_like_a_table_is_prose(track, text):
    text.write_text("Label tubes 1, 2, 3, 4, 5, and move them.")
    assert json.loads(track(text, "-e", "tubes", "--format", "json").out)["steps"] == [text.read_text()]


def test_offsets_count_the_files_own_line_ends(track, text):
    content = TEXT.replace(". ", ".\r\n\r\n")
    text.write_bytes(content.encode())
    record = json.loads(track(text, "--format", "json").out)
    assert [content.index(step) for step in record["steps"]] == record["step_offsets"]


def test_the_output_name_chooses_the_format(track, text, tmp_path):
    for name, start in (("a.csv", "id,step,"), ("a.HTML", "<!doctype"), ("a.tsv", "rain.txt\t1"), ("a.jsonl", "{")):
        assert track(text, "-o", tmp_path / name).out == ""
        assert (tmp_path / name).read_text().startswith(start)


def test_the_sheet_of_events_runs_no_formula(track, tmp_path):
    path = write_records(tmp_path / "in.jsonl", {"id": "=1+1", "text": TEXT, "entities": ["vapor", "@x"]})
    result = track(path, "--format", "csv")
    first = next(row for row in csv.DictReader(result.out.splitlines()) if row["entity"] == "vapor")
    assert [first[key] for key in ("id", "step", "type", "before", "after")] == ["'=1+1", "3", "create", "-", "puddle"]
    assert "never mentions ['@x']" in result.err


def test_bad_records_and_files_leave_the_others_answered(track, text, tmp_path):
    records = write_records(tmp_path / "in.jsonl", {"text": TEXT}, {"text": 1}, {"text": TEXT})
    result = track(records, tmp_path / "absent.txt", text, "--format", "json")
    lines = list(map(json.loads, result.out.splitlines()))
    assert [line.get("id", line.get("line")) for line in lines] == ["1", 2, "3", None, "rain.txt"]
    assert (result.status, result.err.count("error:")) == (1, 2)


@pytest.mark.parametrize("fault", [["--attribute", "colour"], ["--model", "absent.tar.gz"], ["--precision", "half"]])
def test_a_failed_start_keeps_the_earlier_output(track, text, tmp_path, fault):
    output = tmp_path / "out.html"
    output.write_text("earlier")
    assert (track(text, "-o", output, *fault).status, output.read_text()) == (1, "earlier")


def test_a_stop_part_way_keeps_the_earlier_output(track, tmp_path, monkeypatch):
    output = tmp_path / "out.jsonl"
    output.write_text("earlier")
    monkeypatch.setattr("dynapro_allennlp.views.output.json_line", Mock(side_effect=["first\n", KeyboardInterrupt]))
    assert (track(PROCEDURES, "-o", output).status, output.read_text()) == (130, "earlier")
    assert list(tmp_path.iterdir()) == [output]


def test_the_input_is_never_the_output(track, text):
    for source in (text, text.parent):
        assert "would replace the input" in track(source, "-o", text).err
    assert text.read_text() == TEXT


def test_a_closed_pipe_ends_quietly(model, tmp_path):
    path = write_records(tmp_path / "in.jsonl", *[{"text": TEXT}] * 300)
    command = [Path(sys.executable).with_name("dynapro"), "track", path, "--model", model, "--format", "json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (141, b"")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("yes Stir it.", "over 500,000 characters"),
        ("yes x | tr -d '\\n'", "over 64,000,000 characters"),
        ("yes Stir it. | head -50000", "over 10,000 steps"),
        ("seq -f '1\t10000\te%g\tNONE\t?\t?' 9000", "9,000 entities"),
    ],
)
def test_too_much_is_refused_in_little_memory_and_with_no_model_or_stemmer(source, words):
    script = f"ulimit -d 1000000; {source} | {Path(sys.executable).with_name('dynapro')} track --model absent"
    environment = os.environ | {"OMP_NUM_THREADS": "1", "PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run(script, shell=True, capture_output=True, text=True, env=environment)
    assert (done.returncode, words in done.stderr, "nltk" in done.stderr) == (1, True, False)
