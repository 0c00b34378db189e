"""Pairs each gold procedure with its prediction, and names whatever does not correspond."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches

from dynapro_allennlp.errors import InputError, Origin, quote
from dynapro_allennlp.procedure import NONE, UNKNOWN, Procedure, State, Timeline, Transition

Pair = tuple[Procedure, Procedure]


def pair_by_id(predictions: Sequence[Procedure], gold: Sequence[Procedure]) -> list[Pair]:
    ours, theirs = _by_id(predictions), _by_id(gold)
    spare = [identifier for identifier in ours if identifier not in theirs]
    if missing := [identifier for identifier in theirs if identifier not in ours]:
        others = f" and {len(missing) - 1} more" if len(missing) > 1 else ""
        origin = predictions[0].origin
        raise InputError(
            f"there is no prediction for paragraph {quote(missing[0])}{others}{nearest(missing[0], spare)}; "
            "predict every paragraph of the gold.",
            origin and Origin(origin.file),
        )
    if spare:
        raise ours[spare[0]].error(f"is not in the gold{nearest(spare[0], theirs)}; remove it, or give its gold")
    return [(_same_length(ours[identifier], truth), truth) for identifier, truth in theirs.items()]


def timeline_pairs(pairs: Sequence[Pair]) -> Iterator[tuple[Timeline, Timeline]]:
    """Each labelled gold timeline of an attribute that the predictions track, after its prediction."""
    tracked = {timeline.attribute for predicted, _ in pairs for timeline in predicted.timelines}
    for predicted, gold in pairs:
        ours, theirs = ({(t.entity, t.attribute): t for t in side} for side in (predicted.timelines, gold.labelled))
        for (entity, attribute), truth in theirs.items():
            if attribute in tracked:
                if (entity, attribute) not in ours:
                    others = [timeline.entity for timeline in predicted.timelines_of(attribute)]
                    raise predicted.error(
                        f"has no {attribute} for the gold's entity {quote(entity)}{nearest(entity, others)}; "
                        "predict it under exactly that name"
                    )
                yield ours[entity, attribute], truth


def check_entities(predicted: Procedure, gold: Procedure) -> None:
    """Names must agree to the character. An entity that the gold lists but does not label needs no prediction."""
    ours, listed = predicted.locations, {entity.name for entity in gold.entities}
    spare = [name for name in ours if name not in listed]
    if missing := [name for name in gold.locations if name not in ours]:
        raise predicted.error(
            f"has no locations for the gold's entity {quote(missing[0])}{nearest(missing[0], spare or ours)}; "
            "predict it under exactly that name"
        )
    if spare:
        raise predicted.error(
            f"has the entity {quote(spare[0])}, which the gold lacks{nearest(spare[0], listed)}; remove or rename it"
        )


def _by_id(procedures: Sequence[Procedure]) -> dict[str, Procedure]:
    found: dict[str, Procedure] = {}
    for procedure in procedures:
        if (first := found.setdefault(procedure.id, procedure)) is not procedure:
            raise procedure.error(f"is also at {first.origin}; give each procedure its own id")
    return found


def nearest(name: str, candidates: Collection[str]) -> str:
    matches = get_close_matches(name, candidates, n=1, cutoff=0)
    return f" (the nearest is {quote(matches[0])})" if matches else ""


def _same_length(predicted: Procedure, gold: Procedure) -> Procedure:
    """A leaderboard file may leave out rows, the last ones too. They count as NONE and unknown."""
    short = len(gold.steps) - len(predicted.steps)
    if short == 0:
        return predicted
    if short < 0 or any(predicted.steps):
        raise predicted.error(
            f"has {len(predicted.steps)} steps and its gold has {len(gold.steps)}; use the same steps"
        )
    timelines = tuple(
        replace(t, states=t.states + (State(UNKNOWN),) * short, transitions=t.transitions + (Transition(NONE),) * short)
        for t in predicted.timelines
    )
    return replace(predicted, steps=gold.steps, timelines=timelines)
