"""How cost grows with the input and with the attributes. Writes benchmarks/results/scale.json."""

import argparse
import gc
import json
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import measure, provenance, workloads
from dynapro_allennlp import Tracker, bundled
from dynapro_allennlp.formats import public_data
from dynapro_allennlp.formats.leaderboard import leaderboard_rows
from dynapro_allennlp.formats.openpi import ANSWERS_FILE, QUESTIONS_FILE
from dynapro_allennlp.formats.reading import read_procedures
from dynapro_allennlp.formats.records import to_labelled_record
from dynapro_allennlp.procedure import Procedure

Writer = Callable[[Path, int], Path]


def _copies(times: int) -> list[Procedure]:
    procedures = read_procedures("propara:train")
    return [replace(p, id=f"{copy + 1}{p.id:0>4}") for copy in range(times) for p in procedures]


def _lines(render: Callable[[Procedure], str]) -> Writer:
    def write(path: Path, times: int) -> Path:
        path.write_text("".join(map(render, _copies(times))))
        return path

    return write


def _grid(procedure: Procedure) -> str:
    rows = [["SID", "PARTICIPANTS", *(timeline.entity for timeline in procedure.timelines)]]
    for state in range(len(procedure.steps) + 1):
        if state:
            rows.append([f"event{state}", procedure.steps[state - 1]])
        rows.append([f"state{state + 1}", "", *(timeline.values[state] for timeline in procedure.timelines)])
    return "".join("\t".join([procedure.id, *row]) + "\n" for row in rows)


def _recipe(procedure: Procedure) -> str:
    """ProPara's text in npn-Cooking's keys, with every ingredient moving at every step."""
    steps, names = range(len(procedure.steps)), [entity.name for entity in procedure.entities]
    record = {
        "id": procedure.id,
        "text": {step: procedure.steps[step].split() for step in steps},
        "ingredient_list": names,
        "ingredients": {step: list(range(len(names))) for step in steps},
        "events": {step: {"location": [f"place{step}"]} for step in steps},
    }
    return json.dumps(record) + "\n"


def _openpi(folder: Path, times: int) -> Path:
    folder.mkdir()
    for name, file in ((ANSWERS_FILE, public_data.ANSWERS), (QUESTIONS_FILE, public_data.QUESTIONS)):
        text = Path(public_data.OPENPI.fetch(file.format("train"))).read_text()
        (folder / name).write_text("".join(text.replace("www.wikihow.com", f"copy{n}") for n in range(times)))
    return folder


READERS: dict[str, Writer] = {
    "JSON Lines": _lines(lambda procedure: json.dumps(to_labelled_record(procedure)) + "\n"),
    "JSON Lines with `text`": _lines(lambda procedure: json.dumps({"text": " ".join(procedure.steps)}) + "\n"),
    "ProPara grid": _lines(_grid),
    "Leaderboard file": _lines(leaderboard_rows),
    "npn-Cooking": _lines(_recipe),
    "OpenPI": _openpi,
}


def _reader(write: Writer) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        usual, tenfold = (write(Path(folder, str(times)), times) for times in (1, 10))
        count = len(read_procedures(usual))
        gc.freeze()  # Or the larger file alone would pay for a scan of all that torch and the models hold.
        jobs: dict[str, Any] = {"usual": partial(read_procedures, usual), "tenfold": partial(read_procedures, tenfold)}
        return {"procedures": count} | measure.side_by_side(jobs, rounds=1)


def _attributes(one: str, five: str) -> dict[str, float]:
    records = list(map(workloads.record, read_procedures("propara:test")))
    jobs = {
        name: measure.text_to_lines(Tracker.load(path).track_procedures, records)
        for name, path in (("one", one), ("five", five))
    }
    return measure.side_by_side(jobs, rounds=5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("one", help="an archive of dynapro_propara_fast")
    args = parser.parse_args()
    figures = {
        "attributes": _attributes(args.one, str(bundled.ARCHIVE)),
        "readers": {k: _reader(w) for k, w in READERS.items()},
    }
    provenance.write("scale", "make bench", figures)


if __name__ == "__main__":
    main()
