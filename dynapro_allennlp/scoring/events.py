"""Precision and recall of events: the entity, the step, the type and the new value must all be right."""

from collections.abc import Sequence

from dynapro_allennlp.procedure import LOCATION, Timeline
from dynapro_allennlp.procedure.events import events_of
from dynapro_allennlp.procedure.words import phrase_stems
from dynapro_allennlp.scoring.pairing import Pair, timeline_pairs
from dynapro_allennlp.scoring.tally import Tally


def tally(predicted: Timeline, gold: Timeline) -> Tally:
    """Over the steps that the gold labels on both sides."""
    ours, theirs = (
        {(e.step, e.type, phrase_stems(e.after)) for e in events_of(timeline) if gold.transitions[e.step - 1].type}
        for timeline in (predicted, gold)
    )
    return Tally(len(ours & theirs), len(ours), len(theirs))


def event_scores(pairs: Sequence[Pair]) -> dict[str, dict[str, float]]:
    """`location` is of creations, moves and destructions, and `other` of all other attributes' changes together."""
    tallies: dict[str, list[Tally]] = {}
    for ours, theirs in timeline_pairs(pairs):
        tallies.setdefault(LOCATION if theirs.attribute == LOCATION else "other", []).append(tally(ours, theirs))
    return {group: Tally.total(found).figures() for group, found in tallies.items()}
