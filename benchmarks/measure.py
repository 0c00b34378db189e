"""Clocks and memory gauges."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import median
from typing import Any

import torch

from benchmarks.workloads import Record
from dynapro_allennlp.formats.json_lines import json_line
from dynapro_allennlp.formats.records import from_record

ALLENNLP, DYNAPRO = map(Path(sys.executable).with_name, ("allennlp", "dynapro"))
_GAUGE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def text_to_lines(track: Callable[..., Iterable[Any]], records: Sequence[Record]) -> Callable[[], object]:
    """The job that every prediction is timed on: from records in to JSON lines out."""
    return lambda: [json_line(result) for result in track(map(from_record, records))]


def side_by_side(jobs: dict[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Median seconds. The jobs take turns, so that a slow moment of the machine falls on all."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            start = time.perf_counter()
            with torch.no_grad():
                job()
            times[name].append(time.perf_counter() - start)
    return {name: round(median(seconds), 4) for name, seconds in times.items()}


def process(*command: Any) -> dict[str, float]:
    """Runs a command to its end, and gives its seconds and its peak resident memory in GB."""
    # From a small process in between, because Linux counts a parent's memory at the fork toward the child's peak.
    start = time.perf_counter()
    kilobytes = subprocess.run([sys.executable, "-c", _GAUGE, *map(str, command)], check=True, stdout=subprocess.PIPE)
    return {"seconds": round(time.perf_counter() - start, 2), "peak_gb": round(int(kilobytes.stdout) * 1024 / 1e9, 2)}
