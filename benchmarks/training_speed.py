"""Times one epoch of each model through AllenNLP's trainer, and writes benchmarks/results/training_speed.json.

The slow cases train on a sample of the paragraphs, and their time is scaled by the tokens that they encode.
"""

import json
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch
from allennlp.commands.train import TrainModel
from allennlp.common import Params
from allennlp.common.plugins import import_plugins
from allennlp.common.util import prepare_environment
from allennlp.data import DatasetReader

from benchmarks import measure, provenance, workloads
from dynapro_allennlp.formats.json_lines import json_line
from dynapro_allennlp.formats.reading import read_procedures
from dynapro_allennlp.framework import precision

# For each config and precision, how many of the 391 paragraphs to train on.
CASES = {
    ("dynapro_propara", "fp32"): 8,
    ("dynapro_propara", "bf16"): 8,
    ("dynapro_propara_fast", "fp32"): 100,
    ("dynapro_propara_fast", "bf16"): 391,
}


def main() -> None:
    results: dict[str, dict[str, Any]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for config, name in CASES:
            if name == "fp32" or precision.has_bf16(torch.device("cpu")):
                output = Path(folder, f"{config}-{name}")
                peak = measure.process(sys.executable, "-m", __spec__.name, config, name, output)["peak_gb"]
                timed = json.loads((output / "time.json").read_text())
                results.setdefault(config, {})[name] = timed | {"peak_gb": peak}
    provenance.write("training_speed", "make bench", results)


def _time_epoch(config: str, name: str, folder: Path) -> None:
    import_plugins()
    folder.mkdir()
    sample = workloads.sample(read_procedures("propara:train"), CASES[config, name])
    (folder / "sample.jsonl").write_text("".join(map(json_line, sample)))
    overrides = {"train_data_path": str(folder / "sample.jsonl"), "trainer.num_epochs": 1, "trainer.cuda_device": -1}
    params = Params.from_file(f"training_configs/{config}.jsonnet", overrides | {"validation_data_path": None})
    reader = DatasetReader.from_params(params["dataset_reader"].duplicate())
    scale = _tokens(reader, "propara:train") / _tokens(reader, folder / "sample.jsonl")
    prepare_environment(params)
    trainer: Any = TrainModel.from_params(params, serialization_dir=str(folder), local_rank=0).trainer
    with patch.object(precision, "has_bf16", lambda device: False) if name == "fp32" else nullcontext():
        start = time.perf_counter()
        trainer._train_epoch(0)
        seconds = time.perf_counter() - start
    (folder / "time.json").write_text(
        json.dumps({"paragraphs": len(sample), "epoch_seconds": round(seconds * scale, 1)})
    )


def _tokens(reader: DatasetReader, source: str | Path) -> int:
    fields: list[dict[str, Any]] = [dict(instance.fields) for instance in reader.read(source)]
    if "readings" in fields[0]:
        return sum(len(passage.token_ids) for field in fields for passage in field["readings"].metadata.passages)
    return sum(len(field["token_ids"]) for field in fields)


if __name__ == "__main__":
    _time_epoch(sys.argv[1], sys.argv[2], Path(sys.argv[3])) if sys.argv[1:] else main()
