"""Each run is forked from a process that has imported AllenNLP, so that a stop falls on training itself."""

import json
import multiprocessing
import os
import random
import signal
import time

import pytest
import torch
from allennlp.common.plugins import import_plugins
from allennlp.models import load_archive

from tests.helpers import CONFIGS, run_allennlp

SHORT = json.dumps({"trainer.num_epochs": 3, "trainer.checkpointer.save_every_num_batches": 1})
LONG = json.dumps({"trainer.num_epochs": 40})


@pytest.fixture(scope="module")
def forks():
    import_plugins()
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(
        ["tests.helpers", "peft", "allennlp.commands", "transformers.models.bert.modeling_bert"]
    )
    return context


@pytest.fixture
def start(forks, tmp_path):
    def train(run, overrides, *flags, file_size=None):
        args = ["train", CONFIGS / "dynapro_tiny_fast.jsonnet", "-s", run, "-o", overrides, *flags]
        process = forks.Process(target=run_allennlp, args=(args, tmp_path / "err", file_size))
        process.start()
        return process

    return train


def status(process):
    process.join(120)
    return process.exitcode


def wait_for(run, pattern):
    deadline = time.monotonic() + 120
    while not any(run.glob(pattern)):
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_recover_finishes_after_a_kill_at_any_moment(start, tmp_path):
    assert status(start(tmp_path / "warm", SHORT)) == 0
    began = time.monotonic()
    assert status(start(tmp_path / "whole", SHORT)) == 0
    duration, chance = time.monotonic() - began, random.Random(0)
    for trial in range(20):
        run = tmp_path / str(trial)
        process = start(run, SHORT)
        time.sleep(duration * (trial + chance.random()) / 20)
        process.kill()
        process.join()
        assert status(start(run, SHORT, "--recover")) == 0, (tmp_path / "err").read_text()
        load_archive(run / "model.tar.gz")
        assert not any(run.glob(".*partial"))


@pytest.mark.parametrize("left", [None, b"an earlier epoch"])
def test_a_kill_between_the_checkpoint_and_the_best_weights_loses_nothing(start, tmp_path, left):
    run = tmp_path / "run"
    assert status(start(run, SHORT)) == 0
    best = torch.load(run / "best.th")
    (run / "best.th").write_bytes(left) if left else (run / "best.th").unlink()
    assert status(start(run, SHORT, "--recover")) == 0
    torch.testing.assert_close(load_archive(run / "model.tar.gz").model.state_dict(), best, rtol=0, atol=0)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_says_how_to_go_on(start, tmp_path, stop):
    process = start(tmp_path / "run", LONG)
    wait_for(tmp_path / "run", "best.th")
    os.kill(process.pid, stop)
    assert status(process) == 130
    (line,) = (tmp_path / "err").read_text().strip().splitlines()
    assert "--recover" in line


def test_a_full_disk_is_one_line_and_keeps_the_last_checkpoint(start, tmp_path):
    run = tmp_path / "run"
    process = start(run, LONG)
    wait_for(run, "model_state_e2*")
    process.kill()
    process.join()
    saved = {path: path.read_bytes() for path in run.glob("*_state_*.th")}
    assert status(start(run, LONG, "--recover", file_size=50_000)) == 1
    (line,) = (tmp_path / "err").read_text().strip().splitlines()
    assert "File too large" in line
    assert {path: path.read_bytes() for path in run.glob("*_state_*.th")} == saved
