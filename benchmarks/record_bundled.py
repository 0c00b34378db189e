"""Scores the bundled model, and writes benchmarks/results/dynapro_bundled.json."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks import provenance
from benchmarks.record import run_facts
from dynapro_allennlp import Tracker
from dynapro_allennlp.formats.reading import read_procedures
from dynapro_allennlp.procedure import LOCATION, Procedure
from dynapro_allennlp.procedure.events import events
from dynapro_allennlp.procedure.mentions import same_entity
from dynapro_allennlp.procedure.words import phrase_stems
from dynapro_allennlp.scoring.scores import score
from dynapro_allennlp.scoring.tally import Tally

DATA = Path(__file__).parent.parent / "data"
CORPORA = {"in_house": str(DATA / "{}.jsonl"), "propara": "propara:{}", "openpi": "openpi:{}"}


def given_entities(tracker: Tracker, gold: Sequence[Procedure]) -> dict[str, Any]:
    predicted: Any = tracker.track_procedures(gold, "all")
    return score(list(zip(predicted, gold, strict=True)))


def from_raw_text(tracker: Tracker, gold: Sequence[Procedure], attributes: str) -> dict[str, Any]:
    """From the steps alone. A found entity is right if it is an alias of one that changes, and is not found twice."""
    entities, happenings = [], []
    found: Any = tracker.track_procedures((replace(p, entities=(), timelines=()) for p in gold), attributes)
    for ours, theirs in zip(found, gold, strict=True):
        truth = [event for event in events(theirs.timelines) if attributes != LOCATION or event.attribute == LOCATION]
        changing = list(dict.fromkeys(event.entity for event in truth))
        names = {e.name: next((name for name in changing if same_entity(name, e.name)), None) for e in ours.entities}
        entities.append(Tally(len(set(names.values()) - {None}), len(names), len(changing)))
        said = [(e.step, names[e.entity], e.attribute, e.type, phrase_stems(e.after)) for e in events(ours.timelines)]
        real = {(e.step, e.entity, e.attribute, e.type, phrase_stems(e.after)) for e in truth}
        happenings.append(Tally(len(real.intersection(said)), len(said), len(real)))
    return {"entities": Tally.total(entities).figures(), "events": Tally.total(happenings).figures()}


def figures(tracker: Tracker, split: str) -> dict[str, Any]:
    golds = {name: read_procedures(source.format(split)) for name, source in CORPORA.items()}
    raw = {
        "in_house": from_raw_text(tracker, golds["in_house"], LOCATION),
        "in_house_all": from_raw_text(tracker, golds["in_house"], "all"),
        "propara": from_raw_text(tracker, golds["propara"], LOCATION),
    }
    return {name: given_entities(tracker, gold) for name, gold in golds.items()} | {"raw_text": raw}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="the folder that the bundled model was packed from")
    parser.add_argument("--commit", help="the commit that trained it (default: HEAD)")
    args = parser.parse_args()
    config = json.loads((args.run / "config.json").read_text())
    tracker = Tracker.load(precision="fp32")
    runs = [run_facts(args.run) | {split: figures(tracker, split) for split in ("dev", "test")}]
    command = "allennlp train training_configs/dynapro_bundled.jsonnet"
    provenance.write("dynapro_bundled", command, {"trained_on": config["train_data_path"], "runs": runs}, args.commit)


if __name__ == "__main__":
    main()
