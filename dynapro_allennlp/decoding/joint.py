"""Decodes locations: the likeliest consistent transitions, and a place for each arrival."""

from collections.abc import Sequence

import numpy as np
import torch

from dynapro_allennlp.decoding.track import Track
from dynapro_allennlp.framework.batching import padded, similar_lengths
from dynapro_allennlp.modules.transition_crf import KINDS, TransitionCrf, TransitionScores
from dynapro_allennlp.procedure import DESTROY, LOCATION, NONE, Timeline, Transition
from dynapro_allennlp.procedure.timeline import DIGITS

_STEPS_PER_GROUP = 1 << 15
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
    track: Track, present: np.ndarray, kinds: np.ndarray, start_chances: np.ndarray, kind_chances: np.ndarray
) -> Timeline:
    """Gives each create and move its likeliest new place.

    A state's confidence is the chance of its value over all timelines, taking places as independent of each other.
    """
    absence = float(start_chances[0])
    place = next(track.values(0)) if present else None
    belief = (1 - absence) * place.chance if place else absence
    states, transitions = [track.state(place, belief)], []
    steps = zip(kinds[: track.length].tolist(), kind_chances.tolist(), strict=False)
    for step, (index, chances) in enumerate(steps, 1):
        kind = KINDS[index]
        none, create, move, destroy = chances
        absence += destroy - create
        if kind == DESTROY:
            place = None
        elif kind != NONE:
            arrival = next((other for other in track.values(step) if not place or other.key != place.key), None)
            if arrival:
                place, belief = arrival, 0.0
            else:  # The passage names nowhere else to move to.
                kind = NONE
        if place:
            belief = belief * none + (create + move) * track.chance_of(place, step)
        states.append(track.state(place, belief if place else absence))
        transitions.append(Transition(kind, round(chances[KINDS.index(kind)], DIGITS)))
    return Timeline(track.entity, LOCATION, tuple(states), tuple(transitions))
