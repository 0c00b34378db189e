"""Times `dynapro train` on a new attribute, and scores it on unseen entities. Writes benchmarks/results/own_data.json.

The procedures are filled in from templates, in which a verb plainly states each change.
"""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from allennlp.predictors import Predictor

from benchmarks import measure, provenance, workloads
from dynapro_allennlp.formats.records import from_record
from dynapro_allennlp.scoring.scores import score

SIZES = (40, 400)
SEEN = ["knife", "chisel", "axe", "blade", "razor", "pencil", "saw", "drill", "spade", "needle", "hook", "scraper"]
UNSEEN = ["sickle", "cleaver", "skewer", "scalpel", "hatchet", "gouge", "dart", "plough"]
STEPS = {
    "Sharpen the {0}.": "sharp",
    "Hone the {0} beside the {1}.": "sharp",
    "Put down the {1} and whet the {0}.": "sharp",
    "Blunt the {0} on a stone.": "blunt",
    "The {0} is dulled by the {1}.": "blunt",
    "Snap the {0} in two.": "broken",
    "Then break the {0}, but not the {1}.": "broken",
    "Carry the {0} to the shed.": None,
    "Look at the {0} and the {1}.": None,
    "Wait for a minute.": None,
}


def records(count: int, names: list[str]) -> Iterator[dict[str, Any]]:
    chance = random.Random(0)
    for _ in range(count):
        states = {name: ["?"] for name in chance.sample(names, 2)}
        steps = []
        for template in chance.choices(list(STEPS), k=chance.randint(3, 6)):
            target, other = chance.sample(list(states), 2)
            steps.append(template.format(target, other))
            states[target].append(STEPS[template] or states[target][-1])
            states[other].append(states[other][-1])
        timelines = [{"entity": name, "attribute": "edge", "states": row} for name, row in states.items()]
        yield {"steps": steps, "timelines": timelines}


def train(count: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        data, out = workloads.write(Path(folder, "data.jsonl"), records(count, SEEN)), Path(folder, "out")
        cost = measure.process(measure.DYNAPRO, "train", data, "--out", out)
        predictor: Any = Predictor.from_path(out / "model.tar.gz")
    gold = list(map(from_record, records(100, UNSEEN)))
    return cost | score(list(zip(predictor.track(gold), gold, strict=True)))["attributes"]["edge"]


if __name__ == "__main__":
    provenance.write("own_data", "make bench", {"runs": {size: train(size) for size in SIZES}})
