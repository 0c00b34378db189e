"""Times `dynapro track` and `Tracker` with the bundled model. Writes benchmarks/results/tracking_speed.json."""

import argparse
import json
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from allennlp.predictors import Predictor

from benchmarks import measure, provenance, workloads
from benchmarks.measure import DYNAPRO
from dynapro_allennlp import Tracker
from dynapro_allennlp.bundled.base_encoder import NAME

TEXT = "Snow falls on the mountain. In spring it melts into water, which runs down to the lake."
BARE = f"""
import allennlp.models, transformers
transformers.AutoTokenizer.from_pretrained({NAME!r}, local_files_only=True)
transformers.AutoModel.from_pretrained({NAME!r}, local_files_only=True)
"""
LOADED = 150


def _first_result(folder: Path) -> dict[str, float]:
    (folder / "snow.txt").write_text(TEXT)
    jobs: dict[str, Any] = {
        "bare": partial(measure.process, sys.executable, "-c", BARE),
        "track": partial(measure.process, DYNAPRO, "track", folder / "snow.txt"),
        "help": partial(measure.process, DYNAPRO, "track", "--help"),
    }
    return measure.side_by_side(jobs, rounds=3)


def _loaded(archive: str) -> dict[str, float]:
    predictor: Any = Predictor.from_path(archive)
    tracker, records = Tracker.load(), workloads.paragraphs(LOADED)
    texts = [" ".join(record["steps"]) for record in records]

    def tracked(items: Sequence[Any]) -> list[str]:
        return [json.dumps(result.to_dict()) for result in tracker.track_many(items)]

    jobs: dict[str, Any] = {
        "predictor": measure.text_to_lines(predictor.track, records),
        "records": partial(tracked, records),
        "texts": partial(tracked, texts),
    }
    return {"paragraphs": LOADED} | measure.side_by_side(jobs, rounds=3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", help="of dynapro_propara_fast")
    archive = parser.parse_args().archive
    with tempfile.TemporaryDirectory() as name:
        figures = {"first_result": _first_result(Path(name)), "loaded": _loaded(archive)}
    provenance.write("tracking_speed", "make bench", figures)


if __name__ == "__main__":
    main()
