"""What a procedure takes in, gives out, converts and moves, as ProPara's leaderboard defines them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from dynapro_allennlp.procedure.timeline import CREATE, DESTROY, MOVE, NOWHERE, Timeline


class Move(NamedTuple):
    entity: str
    before: str
    after: str
    step: int


class Conversion(NamedTuple):
    destroyed: tuple[str, ...]
    created: tuple[str, ...]
    locations: tuple[str, ...]
    step: int


@dataclass(frozen=True)
class Summary:
    inputs: list[str]
    outputs: list[str]
    conversions: list[Conversion]
    moves: list[Move]


def summarize(locations: Iterable[Timeline]) -> Summary:
    inputs, outputs, moves = [], [], []
    # For each step, the entities that it creates or destroys, and where.
    created: dict[int, dict[str, str]] = {}
    destroyed: dict[int, dict[str, str]] = {}
    last_step = 0
    for timeline in locations:
        entity, values = timeline.entity, timeline.values
        actions = [transition.type for transition in timeline.transitions]
        last_step = len(actions)
        if _happens_alone(actions, DESTROY, not_before={CREATE}, not_after={CREATE, MOVE}):
            inputs.append(entity)
        if _happens_alone(actions, CREATE, not_before={DESTROY, MOVE}, not_after={DESTROY}):
            outputs.append(entity)
        for step, action in enumerate(actions, 1):
            before, after = values[step - 1], values[step]
            if action == MOVE or (before != after and NOWHERE not in (before, after)):
                moves.append(Move(entity, before, after, step))
            if before == NOWHERE != after:
                created.setdefault(step, {})[entity] = after
            elif after == NOWHERE != before:
                destroyed.setdefault(step, {})[entity] = before
    return Summary(inputs, outputs, _conversions(created, destroyed, last_step), moves)


def _happens_alone(actions: list[str | None], action: str, not_before: set[str], not_after: set[str]) -> bool:
    return any(
        found == action and not_before.isdisjoint(actions[:index]) and not_after.isdisjoint(actions[index + 1 :])
        for index, found in enumerate(actions)
    )


def _conversions(
    created: dict[int, dict[str, str]], destroyed: dict[int, dict[str, str]], last_step: int
) -> list[Conversion]:
    conversions = []
    for step in sorted(created.keys() | destroyed.keys()):
        gone, new = destroyed.get(step, {}), created.get(step, {})
        places = {*gone.values(), *new.values()}
        if not (gone and new) and step < last_step - 1:
            # Half a conversion pairs with the next step, if that holds the other half alone.
            same, other = (destroyed, created) if gone else (created, destroyed)
            following = {} if step + 1 in same else other.get(step + 1, {})
            places.update(following.values())
            others = {entity: place for entity, place in following.items() if entity not in same[step]}
            gone, new = gone or others, new or others
        if gone and new:
            conversions.append(Conversion(tuple(gone), tuple(new), tuple(sorted(places)), step))
    return conversions
