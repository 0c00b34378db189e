"""Rewrites the tables in the docs from benchmarks/results/. Each stands between `<!-- NAME -->` and `<!-- end -->`."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.provenance import RESULTS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MODELS = {
    "dynapro_propara_fast": "`dynapro_fast`",
    "dynapro_propara": "`dynapro`",
    "dynapro_propara_attributes_only": "`dynapro`, attributes-only decoder",
}
FAST, PAPER = "dynapro_propara_fast", "dynapro_propara"
_MARKED = re.compile(r"(<!-- (?!end)(\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def _result(name: str) -> dict[str, Any]:
    return json.loads((RESULTS / f"{name}.json").read_text())


def _recorded(*names: str) -> list[str]:
    return [name for name in names if (RESULTS / f"{name}.json").exists()]


def _document_f1(name: str, split: str) -> str:
    return _percent(_result(name)["runs"], split, "document", "f1") if _recorded(name) else "not recorded"


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in [header, ["---"] * len(header), *rows])


def _percent(runs: Iterable[dict[str, Any]], *path: str) -> str:
    """The mean over runs of the figure at that path."""
    values: list[Any] = list(runs)
    for key in path:
        values = [value[key] for value in values]
    return f"{100 * fmean(values):.1f}"


def headline() -> str:
    seconds = _result("prediction_speed")
    test_set = seconds["test_set"]
    times = {FAST: test_set[f"fast_{seconds['default_precision']}"], PAPER: test_set["paper_fp32"]}
    rows = [
        [
            MODELS[name],
            *(_document_f1(name, split) for split in ("dev", "test")),
            f"{test_set['paragraphs'] / times[name]:.3g}",
        ]
        for name in times
    ]
    return _table(["Model", "Dev F1", "Test F1", "Paragraphs a second"], [*rows, ["The paper reports", 71.9, 65.5, ""]])


def test_scores() -> str:
    paths = [("sentence", key) for key in ("cat1", "cat2", "cat3", "macro", "micro")]
    paths += [("document", key) for key in ("precision", "recall", "f1")]
    rows: list[Sequence[object]] = [
        [MODELS[name], *(_percent(_result(name)["runs"], "test", *path) for path in paths)]
        for name in _recorded(*MODELS)
    ]
    rows += [
        ["DynaPro (Table 1)", 72.4, 49.3, 44.5, 55.4, 55.5, 75.2, 58.0, 65.5],
        ["NCET + ELMo (Table 1)", 73.7, 47.1, 41.0, 53.9, 54.0, 67.1, 58.5, 62.5],
        ["KG-MRC (Table 1)", 62.9, 40.0, 38.2, 47.0, 46.6, 64.5, 50.7, 56.8],
        ["CGLI, RoBERTa-large", "", "", "", 63.0, "", "", "", 72.4],
        ["MeeT, two T5-large", "", "", "", "", "", "", "", 73.1],
    ]
    return _table(["Model", "Cat-1", "Cat-2", "Cat-3", "Macro", "Micro", "P", "R", "F1"], rows)


def seeds() -> str:
    rows = []
    for name in _recorded(*MODELS):
        label, result = MODELS[name], _result(name)
        for run in result["runs"]:
            last = _percent([run], "dev_f1_last_epoch") if "dev_f1_last_epoch" in run else ""
            dev, test = (_percent([run], split, "document", "f1") for split in ("dev", "test"))
            macro = _percent([run], "test", "sentence", "macro")
            rows.append([label, run["seed"], f"{run['best_epoch']} of {run['epochs']}", dev, last, test, macro])
        dev, test = (" to ".join(f"{100 * end:.1f}" for end in ends) for ends in result["f1_interval"].values())
        rows.append([label, "95% interval", "", dev, "", test, ""])
    return _table(["Model", "Seed", "Epoch kept", "Dev F1", "Dev F1, last epoch", "Test F1", "Test macro"], rows)


def lists() -> str:
    names = ("inputs", "outputs", "conversions", "moves")
    paths = [*(("document", name) for name in names), ("derived_dependencies",)]
    rows = [
        [MODELS[model], *(_percent(_result(model)["runs"], "test", *path, "f1") for path in paths)]
        for model in _recorded(FAST, PAPER)
    ]
    return _table(["Model", *map(str.capitalize, names), "Dependencies (derived)"], rows)


def inconsistency() -> str:
    ours = [_percent(_result(PAPER)["runs"], "dev_inconsistency", kind) for kind in ("create", "move", "destroy")]
    return _table(["", "Create", "Move", "Destroy"], [["`dynapro` on dev", *ours], ["The paper", 2.0, 1.5, 1.0]])


def calibration() -> str:
    runs, figures = _result(FAST)["runs"], ("confidence", "accuracy", "error")
    labels = {"states": "States", "transitions": "Transitions", "changes": "Transitions other than `none`"}
    rows = [
        [label, *(_percent(runs, "dev_calibration", key, name) for name in figures)] for key, label in labels.items()
    ]
    return _table(["", "Mean confidence", "Share right", "Calibration error"], rows)


def parts() -> str:
    variants: dict[str, list[dict[str, Any]]] = {}
    for run in _result("parts")["runs"]:
        variants.setdefault(run["variant"], []).append(run)
    rows = [
        [
            name,
            _percent(runs, "f1"),
            ", ".join(_percent([run], "f1") for run in runs),
            f"{fmean(r['loss'] for r in runs):.2f}",
        ]
        for name, runs in variants.items()
    ]
    return _table(["", "Document F1", "By fold", "Held-out loss"], rows)


def prediction() -> str:
    result, runs = _result("prediction_speed"), _result(FAST)["runs"]
    seconds = result["test_set"]

    def row(label: str, key: str, *rest: str) -> list[str]:
        speedup = seconds["paper_fp32"] / seconds[key]
        return [label, f"{seconds['paragraphs'] / seconds[key]:.3g}", f"{speedup:.3g}", *rest]

    rows = [row("RoBERTa-large for each entity and step, fp32", "large_per_entity_and_step_fp32", "", "")]
    rows.append(row("`dynapro`, fp32", "paper_fp32", "", _document_f1(PAPER, "dev")))
    for name in ("fp32", "bf16", "int8"):
        if f"fast_{name}" in seconds:
            label = f"`dynapro_fast`, {name}" + (" (the default here)" if name == result["default_precision"] else "")
            f1 = _percent(runs, "dev", "document", "f1") if name == "fp32" else _percent(runs, f"dev_f1_{name}")
            rows.append(row(label, f"fast_{name}", f"{seconds[f'fast_{name}'] / seconds[f'bare_{name}']:.2f}", f1))
    return _table(["", "Paragraphs a second", "Times `dynapro`", "Time over the bare encoder's", "Dev F1"], rows)


def training() -> str:
    result = _result("training_speed")
    rows = [
        [
            f"{MODELS[config]}, {name}",
            f"{case['epoch_seconds']:,.0f}",
            f"{result[PAPER]['fp32']['epoch_seconds'] / case['epoch_seconds']:.1f}",
            f"{result[PAPER][name]['epoch_seconds'] / case['epoch_seconds']:.1f}",
            case["peak_gb"],
            case["paragraphs"],
        ]
        for config in (PAPER, FAST)
        for name, case in result[config].items()
    ]
    return _table(["", "Seconds an epoch", "Times `dynapro` in fp32", "At equal precision", "Peak GB", "Sample"], rows)


def shapes() -> str:
    result = _result("prediction_speed")
    found = {name: "yes" if ok else "no" for name, ok in result["last_event_found"].items()}
    rows = [
        [name, f"{1000 * seconds:,.0f}", result["files"].get(name, {}).get("peak_gb", ""), found.get(name, "")]
        for name, seconds in result["shapes"].items()
    ]
    return _table(["One procedure", "Milliseconds", "Peak GB", "Finds an event in the last step"], rows)


def commands() -> str:
    result = _result("prediction_speed")
    rows = []
    for name, case in result["files"].items():
        if name not in result["shapes"]:
            label = "`dynapro score`, the test set" if name == "dynapro score" else f"`allennlp predict`, {name}"
            rows.append([label, f"{case['seconds']:.1f}", case["peak_gb"]])
        if "python_seconds" in case:
            rows.append([f"The loaded Python predictor, {name}", f"{case['python_seconds']:.1f}", ""])
    return _table(["", "Seconds", "Peak GB"], rows)


def hardware() -> str:
    return f"Hardware: {_result('prediction_speed')['hardware']}.\n"


TABLES: dict[str, Callable[[], str]] = {
    table.__name__: table
    for table in (
        *(headline, test_scores, seeds, lists, inconsistency, calibration, parts),
        *(prediction, training, shapes, commands, hardware),
    )
}


def refreshed(page: str) -> str:
    return _MARKED.sub(lambda found: found[1] + TABLES[found[2]]() + found[3], page)


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(refreshed(path.read_text()))
