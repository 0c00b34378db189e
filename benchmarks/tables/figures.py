"""Reads recorded results, and lays figures out in Markdown."""

import json
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from benchmarks.provenance import RESULTS

MODELS = {
    "dynapro_propara_fast": "`dynapro_fast`",
    "dynapro_propara": "`dynapro`",
    "dynapro_propara_attributes_only": "`dynapro`, attributes-only decoder",
}
FAST, PAPER = "dynapro_propara_fast", "dynapro_propara"


def read(name: str) -> dict[str, Any]:
    return json.loads((RESULTS / f"{name}.json").read_text())


def document_f1(name: str, split: str) -> str:
    return percent(read(name)["runs"], split, "document", "f1")


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in [header, ["---"] * len(header), *rows])


def percent(runs: Iterable[dict[str, Any]], *path: str) -> str:
    """The mean over runs of the figure at that path."""
    values: list[Any] = list(runs)
    for key in path:
        values = [value[key] for value in values]
    return f"{100 * fmean(values):.1f}"
