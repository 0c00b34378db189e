import json

from benchmarks import provenance, sweep
from tests.helpers import CONFIGS


def test_a_sweep_records_every_seed_and_trains_none_twice(tmp_path, monkeypatch):
    monkeypatch.setattr(provenance, "RESULTS", tmp_path)
    monkeypatch.setattr(provenance, "_head", lambda: "abc")
    (tmp_path / "brief.libsonnet").write_text("{ trainer+: { num_epochs: 1 } }")
    args = [str(CONFIGS / "dynapro_tiny.jsonnet"), "--with", str(tmp_path / "brief.libsonnet"), "--runs", str(tmp_path)]
    sweep.main([*args, "--seeds", "1"])
    first = tmp_path / "dynapro_tiny.brief" / "seed1" / "model.tar.gz"
    trained = first.stat().st_mtime_ns
    sweep.main([*args, "--seeds", "2"])
    runs = json.loads((tmp_path / "dynapro_tiny.brief.json").read_text())["runs"]
    assert [(run["seed"], run["epochs"]) for run in runs] == [(1, 1), (2, 1)]
    assert runs[0]["dev"] != runs[1]["dev"]
    assert first.stat().st_mtime_ns == trained
