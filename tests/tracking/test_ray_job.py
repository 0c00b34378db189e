import json
import os
import subprocess
import sys
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

import psutil
import pytest

from tests.helpers import PROCEDURES, run_script, write_records

COUNT = 3000


@pytest.fixture
def model(trained):
    return trained("dynapro_tiny_fast") / "model.tar.gz"


def without_confidences(line):
    return json.loads(line, object_hook=lambda fields: {k: v for k, v in fields.items() if k != "confidence"})


def workers(process):
    for child in psutil.Process(process.pid).children(recursive=True):
        with suppress(psutil.Error):
            if "_Worker" in " ".join(child.cmdline()):
                yield child


def test_a_killed_worker_loses_and_doubles_nothing(model, command, tmp_path):
    records = islice(cycle(map(json.loads, PROCEDURES.read_text().splitlines())), COUNT)
    folder = tmp_path / "in"
    folder.mkdir()
    write_records(folder / "a.jsonl", *(record | {"id": number} for number, record in enumerate(records)))
    (folder / "b.jsonl").write_bytes(b'{"text": "Rain falls."}\n{"text": "\xff"}\n{broken\n{"text": "It melts."}\n')
    args = ["track", "--model", model, "--format", "json"]
    expected = command("dynapro", *args, folder)
    script = Path(sys.executable).with_name("dynapro")
    with (
        (tmp_path / "err").open("w") as err,
        subprocess.Popen([script, *args, "--ray", folder], stdout=subprocess.PIPE, stderr=err, text=True) as process,
    ):
        lines = [process.stdout.readline()]
        family = psutil.Process(process.pid).children(recursive=True)
        listening = {c.laddr.ip for member in family for c in member.net_connections() if c.status == "LISTEN"}
        (first, *_) = workers(process)
        first.kill()
        seen = set()
        for line in process.stdout:
            lines.append(line)
            if len(lines) % 256 == 0:
                seen |= {worker.pid for worker in workers(process)}
    assert seen - {first.pid}, "the job ended before the kill"
    assert listening <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
    assert list(map(without_confidences, lines)) == list(map(without_confidences, expected.out.splitlines()))
    errors = [line for line in (tmp_path / "err").read_text().splitlines() if line.startswith("error:")]
    assert (process.returncode, len(lines), errors) == (1, COUNT + 4, expected.err.splitlines())


@pytest.mark.skipif(os.cpu_count() < 2, reason="needs two cores")
def test_two_workers_keep_the_order_when_the_first_records_are_slow(model, tmp_path):
    records = ({"steps": ["Rain falls."] * (150 if n < 256 else 1), "entities": ["rain"]} for n in range(COUNT))
    path = write_records(tmp_path / "in.jsonl", *records)
    result = run_script("dynapro", "track", path, "--model", model, "--format", "json", "--workers", "2", "--ray")
    assert [int(json.loads(line)["id"]) for line in result.out.splitlines()] == list(range(1, COUNT + 1)), result.err


def test_a_fault_of_the_whole_job_is_one_line_and_keeps_the_output(model, tmp_path):
    output = tmp_path / "out.jsonl"
    output.write_text("earlier")
    result = run_script("dynapro", "track", PROCEDURES, "--model", model, "-a", "colour", "-o", output, "--ray")
    assert (result.status, result.err.count("\n"), output.read_text()) == (1, 1, "earlier")
    assert "no attribute 'colour'" in result.err
