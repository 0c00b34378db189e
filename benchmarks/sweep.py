"""Trains each config with each seed, and records its results. Run again, it goes on from where it stopped."""

import argparse
import json
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks import provenance
from benchmarks.record import record


def main(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sweep", description=__doc__)
    parser.add_argument("configs", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--with", dest="overlay", type=Path, help="Jsonnet to add to each config, and to its name")
    parser.add_argument("--runs", type=Path, default=Path("runs/sweep"), help="where the runs are kept")
    args = parser.parse_args(argv)
    for config in args.configs:
        parts = [config, *filter(None, [args.overlay])]
        name = ".".join(part.stem for part in parts)
        recorded = provenance.RESULTS / f"{name}.json"
        done = [run["seed"] for run in json.loads(recorded.read_text())["runs"]] if recorded.exists() else []
        if not set(args.seeds) <= set(done):
            # Seeds that are already recorded stay in the record.
            folders = [_train(parts, seed, args.runs / name) for seed in sorted({*done, *args.seeds})]
            provenance.write(name, f"{parser.prog} {shlex.join(argv)}", record(folders, {}))


def _train(parts: list[Path], seed: int, parent: Path) -> Path:
    folder, config = parent / f"seed{seed}", parent / f"seed{seed}.jsonnet"
    if not all((folder / name).exists() for name in ("metrics.json", "model.tar.gz")):
        parent.mkdir(parents=True, exist_ok=True)
        imports = [f"(import {json.dumps(str(part.resolve()))})" for part in parts]
        config.write_text(" + ".join([*imports, f"{{ random_seed: {seed} }}"]))
        start = "--recover" if any(folder.glob("model_state_*.th")) else "--force"
        subprocess.run([sys.executable, "-m", "allennlp", "train", config, "-s", folder, start], check=True)
    return folder


if __name__ == "__main__":
    main(sys.argv[1:])
