"""Tables of the ProPara and OpenPI models' scores."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from benchmarks.tables.figures import FAST, MODELS, PAPER, document_f1, percent, read, table

_TABLE_3 = {
    "dynapro_propara": 71.9,
    "no_attribute_aware": 69.5,
    "no_transitions": 66.3,
    "no_transition_lstm": 68.8,
    "no_class_lstm": 68.2,
    "no_classes": 53.8,
    "cls": 70.9,
    "full_input": 61.0,
}


def test_scores() -> str:
    paths = [("sentence", key) for key in ("cat1", "cat2", "cat3", "macro", "micro")]
    paths += [("document", key) for key in ("precision", "recall", "f1")]
    rows: list[Sequence[object]] = [
        [MODELS[name], *(percent(read(name)["runs"], "test", *path) for path in paths)] for name in MODELS
    ]
    rows += [
        ["DynaPro (Table 1)", 72.4, 49.3, 44.5, 55.4, 55.5, 75.2, 58.0, 65.5],
        ["NCET + ELMo (Table 1)", 73.7, 47.1, 41.0, 53.9, 54.0, 67.1, 58.5, 62.5],
        ["KG-MRC (Table 1)", 62.9, 40.0, 38.2, 47.0, 46.6, 64.5, 50.7, 56.8],
        ["CGLI, RoBERTa-large", "", "", "", 63.0, "", "", "", 72.4],
        ["MeeT, two T5-large", "", "", "", "", "", "", "", 73.1],
    ]
    return table(["Model", "Cat-1", "Cat-2", "Cat-3", "Macro", "Micro", "P", "R", "F1"], rows)


def seeds() -> str:
    rows = []
    for name in MODELS:
        label, result = MODELS[name], read(name)
        for run in result["runs"]:
            last = percent([run], "dev_f1_last_epoch") if "dev_f1_last_epoch" in run else ""
            dev, test = (percent([run], split, "document", "f1") for split in ("dev", "test"))
            macro = percent([run], "test", "sentence", "macro")
            rows.append([label, run["seed"], f"{run['best_epoch']} of {run['epochs']}", dev, last, test, macro])
        dev, test = (" to ".join(f"{100 * end:.1f}" for end in ends) for ends in result["f1_interval"].values())
        rows.append([label, "95% interval", "", dev, "", test, ""])
    return table(["Model", "Seed", "Epoch kept", "Dev F1", "Dev F1, last epoch", "Test F1", "Test macro"], rows)


def lists() -> str:
    names = ("inputs", "outputs", "conversions", "moves")
    paths = [*(("document", name) for name in names), ("derived_dependencies",)]
    rows = [
        [MODELS[model], *(percent(read(model)["runs"], "test", *path, "f1") for path in paths)]
        for model in (FAST, PAPER)
    ]
    return table(["Model", *map(str.capitalize, names), "Dependencies (derived)"], rows)


def inconsistency() -> str:
    ours = [percent(read(PAPER)["runs"], "dev_inconsistency", kind) for kind in ("create", "move", "destroy")]
    return table(["", "Create", "Move", "Destroy"], [["`dynapro` on dev", *ours], ["The paper", 2.0, 1.5, 1.0]])


def calibration() -> str:
    runs, figures = read(FAST)["runs"], ("confidence", "accuracy", "error")
    labels = {"states": "States", "transitions": "Transitions", "changes": "Transitions other than `none`"}
    rows = [
        [label, *(percent(runs, "dev_calibration", key, name) for name in figures)] for key, label in labels.items()
    ]
    return table(["", "Mean confidence", "Share right", "Calibration error"], rows)


def parts() -> str:
    variants: dict[str, list[dict[str, Any]]] = {}
    for run in read("parts")["runs"]:
        variants.setdefault(run["variant"], []).append(run)
    rows = [
        [
            name,
            percent(runs, "f1"),
            ", ".join(percent([run], "f1") for run in runs),
            f"{fmean(r['loss'] for r in runs):.2f}",
        ]
        for name, runs in variants.items()
    ]
    return table(["", "Document F1", "By fold", "Held-out loss"], rows)


def ablations() -> str:
    rows = [
        [f"`{name}`", published, *(document_f1(f"{name}.small", split) for split in ("dev", "test"))]
        for name, published in _TABLE_3.items()
    ]
    return table(["Config", "Table 3's dev F1", "Our dev F1", "Our test F1"], rows)


def openpi() -> str:
    runs, baselines = read("dynapro_openpi")["runs"], read("openpi_baselines")["baselines"]
    rows = [
        [
            name,
            figures["gold_changes"],
            *(percent(runs, "test", "attributes", name, "change", key) for key in ("precision", "recall", "f1")),
            *(percent([baselines[kind]], "test", name, "change", "f1") for kind in ("Verb keywords", "No change")),
        ]
        for name, figures in runs[0]["test"]["attributes"].items()
    ]
    return table(["Attribute", "Gold changes", "P", "R", "F1", "Keywords' F1", "No change's F1"], rows)
