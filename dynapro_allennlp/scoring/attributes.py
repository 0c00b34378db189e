"""Scores for any attribute, over whatever the gold labels. docs/scoring.md defines them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any

from dynapro_allennlp.procedure import Timeline
from dynapro_allennlp.procedure.words import phrase_stems
from dynapro_allennlp.scoring.pairing import Pair, timeline_pairs
from dynapro_allennlp.scoring.tally import DIGITS, Tally


def attribute_scores(pairs: Sequence[Pair]) -> dict[str, Any]:
    """For each attribute that the gold labels and the predictions track."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for ours, theirs in timeline_pairs(pairs):
        _count(counts[theirs.attribute], ours, theirs)
    return {attribute: _figures(found) for attribute, found in counts.items()}


def mean_scores(attributes: dict[str, Any]) -> dict[str, float]:
    return {
        "change_f1": round(fmean(scores["change"]["f1"] for scores in attributes.values()), DIGITS),
        "state_accuracy": round(fmean(scores["state_accuracy"] for scores in attributes.values()), DIGITS),
    }


def _count(counts: Counter[str], predicted: Timeline, gold: Timeline) -> None:
    ours = list(map(phrase_stems, predicted.values))
    theirs = [None if state.value is None else phrase_stems(state.value) for state in gold.states]
    labelled = [(value, truth) for value, truth in zip(ours, theirs, strict=True) if truth is not None]
    counts["states"] += len(labelled)
    counts["right states"] += sum(value == truth for value, truth in labelled)
    counts["as at first"] += sum(truth == labelled[0][1] for _, truth in labelled)
    for (before, after), (was, became) in zip(pairwise(ours), pairwise(theirs), strict=True):
        if was is not None and became is not None and (before != after or was != became):
            found, real, right = before != after, was != became, after == became
            counts.update(predicted=found, gold=real, same_step=found and real, new_value=real and right)
            counts["exact"] += found and real and right


def _figures(counts: Counter[str]) -> dict[str, Any]:
    def share(part: str, whole: str) -> float:
        return round(counts[part] / max(counts[whole], 1), DIGITS)

    def overlap(right: str) -> dict[str, float]:
        return Tally(counts[right], counts["predicted"], counts["gold"]).figures()

    return {
        "change": overlap("exact"),
        "change_step": overlap("same_step"),
        "new_value_accuracy": share("new_value", "gold"),
        "state_accuracy": share("right states", "states"),
        "no_change_state_accuracy": share("as at first", "states"),
        "gold_changes": counts["gold"],
    }
