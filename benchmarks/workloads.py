"""The inputs that the speed benchmarks use, all made of ProPara's text."""

import json
import random
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from dynapro_allennlp.formats.reading import read_procedures
from dynapro_allennlp.procedure import Procedure

Record = dict[str, Any]


def record(*procedures: Procedure) -> Record:
    """Unlabelled input. Several procedures are joined into one."""
    return {
        "steps": [step for procedure in procedures for step in procedure.steps],
        "entities": list(dict.fromkeys(entity.name for procedure in procedures for entity in procedure.entities)),
    }


def write(path: Path, records: Iterable[Record]) -> Path:
    path.write_text("".join(json.dumps(item) + "\n" for item in records))
    return path


def sample(procedures: list[Procedure], count: int) -> list[Procedure]:
    """Evenly spaced in order of the paper model's work, so that few can stand for all."""
    ordered = sorted(procedures, key=lambda p: len(p.entities) * len(p.steps) * sum(map(len, p.steps)))
    return [ordered[(2 * index + 1) * len(ordered) // (2 * count)] for index in range(count)]


def _endless() -> Iterator[Procedure]:
    procedures = read_procedures("propara:train")
    random.Random(0).shuffle(procedures)
    return cycle(procedures)


def paragraphs(count: int) -> list[Record]:
    return [record(procedure) for procedure in islice(_endless(), count)]


def of_size(entities: int, steps: int | None = None, words: int | None = None) -> Record:
    """One procedure with that many steps, or with as many steps as make that many words."""
    joined = record(*islice(_endless(), 300))
    if words:
        total = 0
        steps = next(k for k, step in enumerate(joined["steps"], 1) if (total := total + len(step.split())) >= words)
    return {"steps": joined["steps"][:steps], "entities": joined["entities"][:entities]}
