"""Scores finished runs of one config on its dev and test sets, and writes benchmarks/results/NAME.json."""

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
from dynapro_allennlp.scoring.pairing import Pair
from dynapro_allennlp.scoring.scores import score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=Path)
    parser.add_argument("runs", type=Path, nargs="+", help="the folder of each seed")
    parser.add_argument("--name", help="for the results file (default: the config's name)")
    parser.add_argument("--overrides", default="{}", help="JSON, applied to each archive as it loads")
    parser.add_argument("--commit", help="the commit that trained the runs (default: HEAD)")
    args = parser.parse_args()
    command = f"allennlp train {args.config}"
    provenance.write(args.name or args.config.stem, command, record(args.runs, json.loads(args.overrides)), args.commit)


def record(folders: Sequence[Path], overrides: dict[str, Any]) -> dict[str, Any]:
    config = json.loads((folders[0] / "config.json").read_text())
    dev = config["validation_data_path"]
    sources = {"dev": dev} | ({"test": dev.removesuffix("dev") + "test"} if dev.endswith(":dev") else {})
    runs = [_score_run(folder, overrides, sources) for folder in folders]
    result = {
        **({"overrides": overrides} if overrides else {}),
        "trained_on": config["train_data_path"],
        "runs": [figures for figures, _ in runs],
    }
    if dev == "propara:dev":
        # Of the mean over seeds, as the paragraphs are resampled.
        result["f1_interval"] = {
            split: interval(np.mean([resampled_f1(pairs[split]) for _, pairs in runs], 0)) for split in sources
        }
    return result


def run_facts(run: Path) -> dict[str, Any]:
    config, metrics = _files(run)
    return {"seed": config["random_seed"], "epochs": metrics["epoch"] + 1, "best_epoch": metrics["best_epoch"] + 1}


def _files(run: Path) -> list[dict[str, Any]]:
    return [json.loads((run / name).read_text()) for name in ("config.json", "metrics.json")]


def _score_run(
    run: Path, overrides: dict[str, Any], sources: dict[str, str]
) -> tuple[dict[str, Any], dict[str, list[Pair]]]:
    config, metrics = _files(run)
    pairs = _predict(run, overrides, "fp32", sources)
    figures = run_facts(run) | {split: score(pairs[split]) for split in sources}
    if sources["dev"] != "propara:dev":
        return figures, pairs
    figures["dev_calibration"] = calibration(pairs["dev"])
    if not overrides:
        figures["dev_f1_last_epoch"] = metrics["validation_document_f1"]
        prefix = "best_validation_inconsistent_"
        if rates := {name.removeprefix(prefix): round(rate, 4) for name, rate in metrics.items() if prefix in name}:
            figures["dev_inconsistency"] = rates
    if config["model"]["type"] == "dynapro_fast":
        for name in ("bf16", "int8"):
            dev = _predict(run, overrides, name, {"dev": sources["dev"]})["dev"]
            figures[f"dev_f1_{name}"] = score(dev)["document"]["f1"]
    return figures, pairs


def _predict(run: Path, overrides: dict[str, Any], precision: str, sources: dict[str, str]) -> dict[str, list[Pair]]:
    predictor: Any = Predictor.from_path(run / "model.tar.gz", overrides=overrides, precision=precision)
    golds = {split: read_procedures(source) for split, source in sources.items()}
    return {split: list(zip(predictor.track(gold), gold, strict=True)) for split, gold in golds.items()}


if __name__ == "__main__":
    main()
