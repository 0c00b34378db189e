"""The shipped model, with its real encoder. These check that it is wired right, and are no measure of accuracy."""

import json
import re
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
import safetensors.torch

from dynapro_allennlp import InputError, Tracker
from dynapro_allennlp.bundled import ARCHIVE
from dynapro_allennlp.formats.reading import read_procedures
from dynapro_allennlp.scoring.scores import score
from tests.helpers import ROOT, run_script

PAGES = [ROOT / "README.md", ROOT / "docs" / "tracking.md"]


@pytest.fixture(scope="module")
def tracker():
    try:
        return Tracker.load(precision="fp32")
    except InputError as error:
        if "could not be downloaded" in str(error):
            pytest.skip("needs the encoder from the Hugging Face hub")
        raise


def code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def test_it_is_small_and_leaves_out_the_encoder():
    assert ARCHIVE.stat().st_size < 25e6
    with tarfile.open(ARCHIVE) as archive:
        names = safetensors.torch.load(archive.extractfile("weights.th").read())
    assert all(".lora_" in name for name in names if name.startswith("embedder"))


def test_with_no_encoder_and_no_network_one_sentence_says_what_to_do(tmp_path):
    (tmp_path / "in.txt").write_text("Ice melts.")
    result = run_script("dynapro", "track", tmp_path / "in.txt", HF_HOME=str(tmp_path))
    assert (result.status, result.out) == (1, "")
    assert "connect to the network once" in result.err.splitlines()[-1]


def test_it_gives_the_recorded_dev_scores(tracker):
    gold = read_procedures(ROOT / "data" / "dev.jsonl")
    ours = score(list(zip(tracker.track_procedures(gold, "all"), gold, strict=True)))["events"]
    recorded = json.loads((ROOT / "benchmarks" / "results" / "dynapro_bundled.json").read_text())
    for group, figures in recorded["runs"][0]["dev"]["in_house"]["events"].items():
        assert ours[group] == pytest.approx(figures, abs=0.005)


def test_attributes_come_on_request_and_only_while_the_entity_exists(tracker):
    text = "Heat the dough in the oven. It turns into bread."
    assert list(tracker.track(text, "dough")["dough"].timelines) == ["location"]
    alone, among_all = (tracker.track(text, "dough", asked)["dough"] for asked in ("Temperature", "all"))
    assert (list(alone.timelines), tuple(among_all.timelines)) == (["temperature"], tracker.attributes)
    assert alone.values("temperature") == among_all.values("temperature") == ["?", "hot", "-"]


def test_the_docs_python_runs_and_prints_what_the_readme_shows(tracker, monkeypatch, capsys):
    monkeypatch.setattr(Tracker, "load", lambda: tracker)
    for page in PAGES:
        for code in code_blocks(page, "python"):
            exec(code, {})
            printed = capsys.readouterr().out.splitlines()
            for shown in re.findall(r"^print\(.*\)  # (.*)$", code, re.MULTILINE):
                assert shown in printed


def test_the_readmes_command_prints_what_it_shows_with_no_network(tracker, tmp_path):
    command, shown = code_blocks(PAGES[0], "console")[0].removeprefix("$ ").split("\n", 1)
    environment = f"export PATH={Path(sys.executable).parent}:$PATH HF_HUB_OFFLINE=1 COLUMNS=100"
    done = subprocess.run(f"{environment}; {command}", shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr, done.stdout.split()) == (0, "", shown.split())


def test_no_in_house_procedure_is_in_two_splits():
    splits = [read_procedures(ROOT / "data" / name) for name in ("train", "dev.jsonl", "test.jsonl")]
    for key in ("id", "steps"):
        sets = [{getattr(procedure, key) for procedure in split} for split in splits]
        assert len(set().union(*sets)) == sum(map(len, sets))
