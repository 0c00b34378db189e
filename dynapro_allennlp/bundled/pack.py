"""Packs a run of dynapro_bundled.jsonnet as the bundled model: only what was trained, in half precision."""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

import torch
from allennlp.models.archival import archive_model

from dynapro_allennlp.bundled import ARCHIVE
from dynapro_allennlp.bundled.base_encoder import DOWNLOADED, NAME, base_weights
from dynapro_allennlp.errors import InputError
from dynapro_allennlp.framework.archive import read_weights


def pack(run: Path, target: Path) -> None:
    weights = read_weights(run / "best.th")
    base = base_weights(weights)
    if not base or not all(torch.equal(tensor, weights[name]) for name, tensor in base.items()):
        raise InputError(f"{run} does not have {NAME} unchanged for its encoder; train it through adapters alone.")
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(run, Path(scratch, "run"), ignore=shutil.ignore_patterns("*.th", "*.gz", "log")))
        config = json.loads((copy / "config.json").read_text())
        config["model"]["embedder"]["weights"] = DOWNLOADED
        (copy / "config.json").write_text(json.dumps(config, indent=1))
        torch.save({name: tensor.half() for name, tensor in weights.items() if name not in base}, copy / "best.th")
        archive_model(copy, archive_path=target)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("--out", type=Path, default=ARCHIVE)
    args = parser.parse_args()
    pack(args.run, args.out)
