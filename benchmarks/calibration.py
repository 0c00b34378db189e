"""Whether confidences mean what they say."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dynapro_allennlp.procedure import NONE
from dynapro_allennlp.procedure.words import phrase_stems
from dynapro_allennlp.scoring.pairing import Pair

_BINS = 10


def calibration(pairs: Sequence[Pair]) -> dict[str, Any]:
    """For states, transitions, and the transitions other than `none`. A place is right if its stems are the gold's."""
    found: dict[str, list[tuple[float | None, bool]]] = {"states": [], "transitions": [], "changes": []}
    for predicted, gold in pairs:
        timelines = predicted.locations
        for entity, truth in gold.locations.items():
            for state, value in zip(timelines[entity].states, truth.values, strict=True):
                found["states"].append((state.confidence, phrase_stems(str(state.value)) == phrase_stems(value)))
            for ours, theirs in zip(timelines[entity].transitions, truth.transitions, strict=True):
                for name in ("transitions",) if ours.type == NONE else ("transitions", "changes"):
                    found[name].append((ours.confidence, ours.type == theirs.type))
    return {name: _summary(*np.array(items, dtype=float).T) for name, items in found.items() if items}


def _summary(confidence: np.ndarray, right: np.ndarray) -> dict[str, float]:
    """`error` is the expected calibration error: the gap between confidence and accuracy, averaged over bins."""
    gaps = np.bincount((confidence * _BINS).astype(int).clip(max=_BINS - 1), confidence - right)
    figures = {"confidence": confidence.mean(), "accuracy": right.mean(), "error": np.abs(gaps).sum() / len(right)}
    return {name: round(float(figure), 4) for name, figure in figures.items()}
