"""Measures what each part of dynapro_fast is worth, on a small encoder, and writes benchmarks/results/parts.json.

Dev alone is too small to tell. So each run leaves out a third of the train split's prompts, and is scored after its
last epoch on those paragraphs and dev together. A finished run is not repeated.
"""

import argparse
import json
import random
from pathlib import Path
from typing import Any

from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.common.plugins import import_plugins

from benchmarks import provenance
from dynapro_allennlp.formats.json_lines import json_line
from dynapro_allennlp.formats.reading import read_procedures

CONFIG = "training_configs/dynapro_propara_fast.jsonnet"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
EPOCHS, FOLDS = 12, 3
RUNS = Path("runs/screen")
SMALL = {
    "dataset_reader.tokenizer.model_name": ENCODER,
    "model.embedder.model_name": ENCODER,
    "model.embedder.lora_rank": None,
    "trainer.optimizer.lr": 1.5e-3,
    "trainer.optimizer.parameter_groups": [[["^embedder"], {"lr": 1.5e-4}]],
    "trainer.num_epochs": EPOCHS,
    "trainer.callbacks": [{"type": "should_validate_callback", "validation_start": EPOCHS - 1}],
}
VARIANTS: dict[str, dict[str, Any]] = {
    "The whole model": {},
    "No word masking": {"model.masking": None},
    "No weight averaging (linear decay instead)": {
        "trainer.moving_average": None,
        "trainer.learning_rate_scheduler.power": 1,
    },
    "No priors on an entity's history in the CRF": {"trainer.no_grad": ["_priors$"]},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folds", type=int, nargs="+", choices=range(FOLDS), default=list(range(FOLDS)))
    folds = parser.parse_args().folds
    import_plugins()
    runs = [{"variant": name, "fold": fold, **_run(name, fold)} for fold in folds for name in VARIANTS]
    command = f"python -m benchmarks.screen --folds {' '.join(map(str, folds))}"
    provenance.write("parts", command, {"trained_on": "two thirds of propara:train", "runs": runs})


def _run(variant: str, fold: int) -> dict[str, float]:
    folder = RUNS / f"fold{fold}-variant{list(VARIANTS).index(variant)}"
    if not (folder / "metrics.json").exists():
        seeds = dict.fromkeys(("random_seed", "numpy_seed", "pytorch_seed"), fold)
        train_model(Params.from_file(CONFIG, SMALL | VARIANTS[variant] | seeds | _split(fold)), folder, force=True)
    metrics = json.loads((folder / "metrics.json").read_text())
    return {"f1": metrics["validation_document_f1"], "loss": round(metrics["validation_loss"], 3)}


def _split(fold: int) -> dict[str, str]:
    train = read_procedures("propara:train")
    prompts = sorted({str(procedure.topic) for procedure in train})
    random.Random(0).shuffle(prompts)
    held_out = set(prompts[fold::FOLDS])
    parts = {
        "train_data_path": [p for p in train if p.topic not in held_out],
        "validation_data_path": [p for p in train if p.topic in held_out] + read_procedures("propara:dev"),
    }
    RUNS.mkdir(parents=True, exist_ok=True)
    paths = {key: RUNS / f"fold{fold}-{key}.jsonl" for key in parts}
    for key, procedures in parts.items():
        paths[key].write_text("".join(map(json_line, procedures)))
    return {key: str(path) for key, path in paths.items()}


if __name__ == "__main__":
    main()
