"""Scores finished runs of one config on ProPara's dev and test sets, and writes benchmarks/results/NAME.json."""

import argparse
import json
from pathlib import Path
from typing import Any

from allennlp.predictors import Predictor

from benchmarks import provenance
from dynapro_allennlp.formats.reading import read_procedures
from dynapro_allennlp.scoring.pairing import pair_by_id
from dynapro_allennlp.scoring.scores import score

RESULTS = Path(__file__).parent / "results"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=Path)
    parser.add_argument("runs", type=Path, nargs="+", help="the folder of each seed")
    parser.add_argument("--name", help="for the results file (default: the config's name)")
    parser.add_argument("--overrides", default="{}", help="JSON, applied to each archive as it loads")
    parser.add_argument("--commit", default=provenance.commit(), help="the commit that trained the runs")
    args = parser.parse_args()
    overrides = json.loads(args.overrides)
    result = {
        "command": f"allennlp train {args.config}",
        **({"overrides": overrides} if overrides else {}),
        "commit": args.commit,
        "hardware": provenance.hardware(),
        "trained_on": json.loads((args.runs[0] / "config.json").read_text())["train_data_path"],
        "runs": [_score_run(run, overrides) for run in args.runs],
    }
    (RESULTS / f"{args.name or args.config.stem}.json").write_text(json.dumps(result, indent=1) + "\n")


def _score_run(run: Path, overrides: dict[str, Any]) -> dict[str, Any]:
    config, metrics = (json.loads((run / name).read_text()) for name in ("config.json", "metrics.json"))
    result = {"seed": config["random_seed"], "epochs": metrics["epoch"] + 1, "best_epoch": metrics["best_epoch"] + 1}
    predictor: Any = Predictor.from_path(run / "model.tar.gz", overrides=overrides)
    for split in ("dev", "test"):
        gold = read_procedures(f"propara:{split}")
        result[split] = score(pair_by_id(list(predictor.track(gold)), gold))
    prefix = "best_validation_inconsistent_"
    rates = {name.removeprefix(prefix): round(rate, 4) for name, rate in metrics.items() if name.startswith(prefix)}
    return result | ({"dev_inconsistency": rates} if rates and not overrides else {})


if __name__ == "__main__":
    main()
