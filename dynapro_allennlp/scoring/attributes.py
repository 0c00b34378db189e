"""Scores for any attribute, over whatever the gold labels. docs/scoring.md defines them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any

from dynapro_allennlp.errors import quote
from dynapro_allennlp.procedure import Timeline
from dynapro_allennlp.procedure.words import phrase_stems
from dynapro_allennlp.scoring.pairing import Pair, nearest


def attribute_scores(pairs: Sequence[Pair]) -> dict[str, Any]:
    """For each attribute that the gold labels and the predictions track."""
    tracked = {timeline.attribute for predicted, _ in pairs for timeline in predicted.timelines}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for pair in pairs:
        for ours, theirs in _timeline_pairs(pair, tracked):
            _count(counts[theirs.attribute], ours, theirs)
    return {attribute: _figures(found) for attribute, found in counts.items()}


def mean_scores(attributes: dict[str, Any]) -> dict[str, float]:
    return {
        "change_f1": round(fmean(scores["change"]["f1"] for scores in attributes.values()), 5),
        "state_accuracy": round(fmean(scores["state_accuracy"] for scores in attributes.values()), 5),
    }


def _timeline_pairs(pair: Pair, tracked: set[str]) -> Iterator[tuple[Timeline, Timeline]]:
    predicted = pair[0]
    ours, theirs = ({(t.entity, t.attribute): t for t in side} for side in (predicted.timelines, pair[1].labelled))
    for (entity, attribute), truth in theirs.items():
        if attribute in tracked:
            if (entity, attribute) not in ours:
                others = [timeline.entity for timeline in predicted.timelines_of(attribute)]
                raise predicted.error(
                    f"has no {attribute} for the gold's entity {quote(entity)}{nearest(entity, others)}; "
                    "predict it under exactly that name"
                )
            yield ours[entity, attribute], truth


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
    def share(part: str, *wholes: str) -> float:
        return round(len(wholes) * counts[part] / max(sum(counts[whole] for whole in wholes), 1), 5)

    def overlap(right: str) -> dict[str, float]:
        return {
            "precision": share(right, "predicted"),
            "recall": share(right, "gold"),
            "f1": share(right, "predicted", "gold"),
        }

    return {
        "change": overlap("exact"),
        "change_step": overlap("same_step"),
        "new_value_accuracy": share("new_value", "gold"),
        "state_accuracy": share("right states", "states"),
        "no_change_state_accuracy": share("as at first", "states"),
        "gold_changes": counts["gold"],
    }
