"""Scores finished runs of one config on ProPara's dev and test sets, and writes benchmarks/results/NAME.json."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from allennlp.predictors import Predictor

from benchmarks import provenance
from benchmarks.calibration import calibration
from dynapro_allennlp.formats.reading import read_procedures
from dynapro_allennlp.scoring.bootstrap import interval, resampled_f1
from dynapro_allennlp.scoring.pairing import Pair, pair_by_id
from dynapro_allennlp.scoring.scores import score

SPLITS = ("dev", "test")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=Path)
    parser.add_argument("runs", type=Path, nargs="+", help="the folder of each seed")
    parser.add_argument("--name", help="for the results file (default: the config's name)")
    parser.add_argument("--overrides", default="{}", help="JSON, applied to each archive as it loads")
    parser.add_argument("--commit", help="the commit that trained the runs (default: HEAD)")
    args = parser.parse_args()
    overrides = json.loads(args.overrides)
    runs = [_score_run(run, overrides) for run in args.runs]
    result = {
        **({"overrides": overrides} if overrides else {}),
        "trained_on": json.loads((args.runs[0] / "config.json").read_text())["train_data_path"],
        "runs": [figures for figures, _ in runs],
        # Of the mean over seeds, as the paragraphs are resampled.
        "f1_interval": {split: interval(np.mean([samples[split] for _, samples in runs], 0)) for split in SPLITS},
    }
    provenance.write(args.name or args.config.stem, f"allennlp train {args.config}", result, args.commit)


def _score_run(run: Path, overrides: dict[str, Any]) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    config, metrics = (json.loads((run / name).read_text()) for name in ("config.json", "metrics.json"))
    pairs = _predict(run, overrides, "fp32", SPLITS)
    figures = {
        "seed": config["random_seed"],
        "epochs": metrics["epoch"] + 1,
        "best_epoch": metrics["best_epoch"] + 1,
        **{split: score(pairs[split]) for split in SPLITS},
        "dev_calibration": calibration(pairs["dev"]),
    }
    if not overrides:
        figures["dev_f1_last_epoch"] = metrics["validation_document_f1"]
        prefix = "best_validation_inconsistent_"
        if rates := {name.removeprefix(prefix): round(rate, 4) for name, rate in metrics.items() if prefix in name}:
            figures["dev_inconsistency"] = rates
    if config["model"]["type"] == "dynapro_fast":
        for name in ("bf16", "int8"):
            figures[f"dev_f1_{name}"] = score(_predict(run, overrides, name, ["dev"])["dev"])["document"]["f1"]
    return figures, {split: resampled_f1(pairs[split]) for split in SPLITS}


def _predict(run: Path, overrides: dict[str, Any], precision: str, splits: Sequence[str]) -> dict[str, list[Pair]]:
    predictor: Any = Predictor.from_path(run / "model.tar.gz", overrides=overrides, precision=precision)
    gold = {split: read_procedures(f"propara:{split}") for split in splits}
    return {split: pair_by_id(list(predictor.track(gold[split])), gold[split]) for split in splits}


if __name__ == "__main__":
    main()
