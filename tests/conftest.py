import logging
import os
import sys
from functools import cache

import pytest
from allennlp.commands import main
from allennlp.predictors import Predictor
from hypothesis import settings

from dynapro_allennlp.cli import main as dynapro_main
from tests.helpers import CONFIGS, Result, run_script

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def propara():
    """The folder of reference data."""
    if not os.environ.get("DYNAPRO_DATA"):
        pytest.skip("needs DYNAPRO_DATA")
    return os.environ["DYNAPRO_DATA"]


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """Gives the run of a config, trained once as a user would: from another folder, with no -s and no network."""
    folder = tmp_path_factory.mktemp("trained")

    @cache
    def train(config):
        result = run_script("allennlp", "train", CONFIGS / f"{config}.jsonnet", cwd=folder)
        assert result.status == 0, result.err[-3000:]
        return folder / "runs" / config

    return train


@pytest.fixture(scope="session", params=["dynapro_tiny", "dynapro_tiny_fast"])
def tiny_run(request, trained):
    return trained(request.param)


@pytest.fixture(scope="session")
def archive(tiny_run):
    return tiny_run / "model.tar.gz"


@pytest.fixture(scope="session")
def predictor(archive):
    return Predictor.from_path(archive, precision="fp32")


@pytest.fixture
def command(capsys, caplog, monkeypatch):
    """Runs `allennlp ...` or `dynapro ...` in this process."""

    def run(program, *args):
        monkeypatch.setattr(sys, "argv", [program, *map(str, args)])
        monkeypatch.setattr(sys, "excepthook", sys.excepthook)
        monkeypatch.setattr(logging.getLogger(), "handlers", [])
        caplog.set_level(logging.INFO)  # Restored after the test, whatever the command sets.
        capsys.readouterr()
        status, message = 0, ""
        try:
            main() if program == "allennlp" else dynapro_main()
        except SystemExit as stop:
            status, message = (1, stop.code) if isinstance(stop.code, str) else (stop.code, "")
        out, err = capsys.readouterr()
        return Result(status, out, err + message)

    return run
