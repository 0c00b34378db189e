"""Times prediction from text in to JSON lines out, and writes benchmarks/results/prediction_speed.json."""

import argparse
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from allennlp.predictors import Predictor

from benchmarks import baselines, measure, provenance, workloads
from benchmarks.measure import ALLENNLP, DYNAPRO, text_to_lines
from benchmarks.workloads import Record
from dynapro_allennlp.formats.reading import read_procedures

SHORT = {"text": "Roots absorb water. It rises to the leaves.", "entities": ["water"]}
LARGE_FILE = 5000
LONG = ((100, 10), (1000, 10), (10_000, 10), (10_000, 500))  # Words and entities.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", help="of dynapro_propara_fast")
    archive = parser.parse_args().archive
    fast: Any = Predictor.from_path(archive)
    results = {
        "default_precision": fast.precision,
        "test_set": _test_set(archive, fast),
        "shapes": _shapes(fast),
        "last_event_found": {f"{words:,} words, {n} entities": _finds_last_event(fast, words, n) for words, n in LONG},
        "files": _files(archive, fast),
    }
    provenance.write("prediction_speed", "make bench", results)


def _other_precisions() -> list[str]:
    """Those that this CPU has instructions for."""
    capabilities = torch.cpu.get_capabilities()
    return [name for name, needs in (("bf16", "avx512_bf16"), ("int8", "avx512_vnni")) if capabilities.get(needs)]


def _inputs(predictor: Any, records: Sequence[Record]) -> list[np.ndarray]:
    readings = (predictor._json_to_instance(record)["readings"].metadata for record in records)
    return [passage.token_ids for reading in readings for passage in reading.passages]


def _test_set(archive: str, fast: Any) -> dict[str, float]:
    """Seconds for ProPara's 54 test paragraphs. The slow ways are timed on a sample, and scaled by their tokens."""
    procedures = read_procedures("propara:test")
    records = list(map(workloads.record, procedures))
    inputs, config = _inputs(fast, records), fast._model.embedder.encoder.config
    jobs = {}
    for name in dict.fromkeys(["fp32", fast.precision, *_other_precisions()]):
        predictor: Any = fast if name == fast.precision else Predictor.from_path(archive, precision=name)
        text_to_lines(predictor.track, workloads.paragraphs(8))()
        jobs[f"fast_{name}"] = text_to_lines(predictor.track, records)
        jobs[f"bare_{name}"] = baselines.bare_encoder(config, name, inputs)
    seconds = {"paragraphs": len(records)} | measure.side_by_side(jobs, rounds=3)

    paper: Any = baselines.paper_predictor()

    def paper_tokens(some: Sequence[Record]) -> int:
        return sum(int((paper._json_to_instance(record)["token_ids"].tensor > 0).sum()) for record in some)

    few = list(map(workloads.record, workloads.sample(procedures, 8)))
    # CGLI's cost: the whole paragraph once for each entity and step. Its own questions are no shorter than ours.
    tokenizer = fast._dataset_reader.tokenizer
    passes = [
        ids
        for p in procedures
        for ids in [tokenizer.frame(tokenizer.ids("Where is it?"), tokenizer.ids(" ".join(p.steps))).ids]
        * (len(p.entities) * len(p.steps))
    ]
    large = baselines.bare_encoder(config, "fp32", passes[::50], **baselines.ROBERTA_LARGE)
    slow = measure.side_by_side({"paper": text_to_lines(paper.track, few), "large": large}, rounds=1)
    return seconds | {
        "paper_fp32": round(slow["paper"] * paper_tokens(records) / paper_tokens(few), 1),
        "large_per_entity_and_step_fp32": round(slow["large"] * sum(map(len, passes)) / sum(map(len, passes[::50])), 1),
    }


def _finds_last_event(fast: Any, words: int, entities: int) -> bool:
    record = workloads.of_size(entities - 1, words=words)
    record["steps"].append("The parcel is carried to the harbour.")
    record["entities"].append("parcel")
    timeline = fast.predict_json(record)["timelines"][-1]
    return (timeline["transitions"][-1]["type"], timeline["states"][-1]["value"]) == ("move", "harbour")


def _shapes(fast: Any) -> dict[str, float]:
    """Seconds for one procedure, with the model loaded."""
    shapes = {
        "2 steps, 1 entity": SHORT,
        "8 steps, 4 entities": workloads.of_size(4, steps=8),
        "8 steps, 40 entities": workloads.of_size(40, steps=8),
        "60 steps, 4 entities": workloads.of_size(4, steps=60),
        "60 steps, 40 entities": workloads.of_size(40, steps=60),
        **{f"{words:,} words, {n} entities": workloads.of_size(n, words=words) for words, n in LONG},
    }
    return measure.side_by_side(
        {name: text_to_lines(fast.track, [record]) for name, record in shapes.items()}, rounds=3
    )


def _files(archive: str, fast: Any) -> dict[str, Any]:
    """Whole commands from a cold shell, with no flags, beside the loaded Python predictor."""
    inputs = {
        "1 short paragraph": [SHORT],
        "500 paragraphs": workloads.paragraphs(500),
        f"{LARGE_FILE:,} paragraphs": workloads.paragraphs(LARGE_FILE),
        **{f"{words:,} words, {n} entities": [workloads.of_size(n, words=words)] for words, n in LONG},
    }
    results: dict[str, Any] = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.jsonl")
        predict = partial(measure.process, ALLENNLP, "predict", archive, path)
        for name, records in inputs.items():
            workloads.write(path, records)
            results[name] = predict()
            if len(records) == LARGE_FILE:
                results[name] |= measure.side_by_side({"python_seconds": text_to_lines(fast.track, records)}, rounds=1)
    results["dynapro score"] = measure.process(DYNAPRO, "score", "propara:test", "propara:test")
    return results


if __name__ == "__main__":
    main()
