"""Decodes locations: the likeliest consistent transitions, and a place for each arrival."""

from collections.abc import Sequence
from math import log
from typing import Any, NamedTuple, Optional

import numpy as np
import torch

from dynapro_allennlp.decoding.track import Track, Value
from dynapro_allennlp.framework.batching import padded, similar_lengths
from dynapro_allennlp.modules.transition_crf import KINDS, TransitionCrf, TransitionScores
from dynapro_allennlp.procedure import DESTROY, LOCATION, MOVE, NONE, Timeline, Transition
from dynapro_allennlp.procedure.timeline import DIGITS

_STEPS_PER_GROUP = 1 << 15
_TINY = 1e-12
_NOTHING_HAPPENS = [0, -1e4, -1e4, -1e4]


def decode_locations(tracks: Sequence[Track], crf: TransitionCrf) -> list[Timeline]:
    timelines = {}
    for group in similar_lengths([track.length for track in tracks], _STEPS_PER_GROUP):
        start, steps, mask = (
            torch.from_numpy(padded(arrays, 0)).to(crf.incoming.device)
            for arrays in (
                [tracks[index].start for index in group],
                [tracks[index].steps(_NOTHING_HAPPENS) for index in group],
                [np.ones(tracks[index].length, dtype=bool) for index in group],
            )
        )
        scores = TransitionScores(start, steps)
        results = (tensor.cpu().numpy() for tensor in (*crf.best(scores, mask), *crf.marginals(scores, mask)))
        for index, *result in zip(group, *results, strict=True):
            timelines[index] = _timeline(tracks[index], *result)
    return [timelines[index] for index in range(len(tracks))]


def _timeline(
    track: Track, present: np.ndarray, indices: np.ndarray, start_chances: np.ndarray, kind_chances: np.ndarray
) -> Timeline:
    """A state's confidence is the chance of its value over all timelines, taking places as independent."""
    kinds, chances = [KINDS[index] for index in indices[: track.length].tolist()], kind_chances.tolist()
    arrivals = _places(track, bool(present), kinds, chances)
    absence, place = float(start_chances[0]), arrivals.get(0)
    belief = (1 - absence) * place.chance if place else absence
    states, transitions = [track.state(place, belief)], []
    for step, (kind, own) in enumerate(zip(kinds, chances, strict=False), 1):
        none, create, move, destroy = own
        absence += destroy - create
        if kind == DESTROY:
            place = None
        elif place and kind == MOVE and arrivals[step].key == place.key:
            kind = NONE
        elif kind != NONE:
            place, belief = arrivals[step], 0.0
        if place:
            belief = belief * none + (create + move) * track.chance_of(place, step)
        states.append(track.state(place, belief if place else absence))
        transitions.append(Transition(kind, round(own[KINDS.index(kind)], DIGITS)))
    return Timeline(track.entity, LOCATION, _shared(states), _shared(transitions))


def _shared(items: list[Any]) -> tuple[Any, ...]:
    """Most steps of a long procedure leave an entity alone, so equal items are kept once."""
    first: dict[Any, Any] = {}
    return tuple(map(first.setdefault, items, items))


class _Path(NamedTuple):
    score: float
    place: Value | None
    earlier: Optional["_Path"]


def _places(track: Track, present: bool, kinds: list[str], chances: list[list[float]]) -> dict[int, Value]:
    """The likeliest places of the start and of all arrivals together, by state.

    A move to where the entity already is would be no move, so it pays the odds of that.
    """
    arrivals = [0] * present + [step for step, kind in enumerate(kinds, 1) if kind not in (NONE, DESTROY)]
    paths = [_Path(0.0, None, None)]
    for state in arrivals:
        staying = 0.0
        if state and kinds[state - 1] == MOVE:
            none, _, move, _ = chances[state - 1]
            staying = log((none + _TINY) / (move + _TINY))
        extended = []
        for place in track.values(state):
            scores = [path.score + staying * bool(path.place and path.place.key == place.key) for path in paths]
            extended.append(_Path(max(scores) + log(place.chance), place, paths[scores.index(max(scores))]))
        paths = extended
    best: Any = max(paths, key=lambda path: path.score)
    places = {}
    for state in reversed(arrivals):
        places[state], best = best.place, best.earlier
    return places
