"""Decodes an attribute that each step either keeps or sets."""

from dynapro_allennlp.decoding.track import Track
from dynapro_allennlp.procedure import NONE, Timeline, Transition, transition_between
from dynapro_allennlp.procedure.timeline import DIGITS

_NEGLIGIBLE = 10.0**-DIGITS / 2


def decode_updates(track: Track, eagerness: float) -> Timeline:
    """A step changes the value if its likeliest new one, times `eagerness`, is likelier than no change.

    A state's confidence is the chance of its value over all that the steps so far may have done.
    """
    value = next(track.values(0))
    belief = value.chance
    states, transitions = [track.state(value, belief)], []
    for step, sets in enumerate(track.steps([0.0])[:, 0].tolist(), 1):
        before, unchanged, arrival = states[-1], 1.0, None
        if sets * eagerness > _NEGLIGIBLE:
            restated = sets * track.chance_of(value, step)
            unchanged, belief = 1 - sets + restated, belief * (1 - sets) + restated
            arrival = next((other for other in track.values(step) if other.key != value.key), None)
        if arrival and eagerness * sets * arrival.chance > unchanged:
            value, belief = arrival, sets * arrival.chance
            states.append(track.state(value, belief))
            kind = transition_between(track.attribute, before.value, states[-1].value)
            transitions.append(Transition(kind, round(1 - unchanged, DIGITS)))
        else:
            states.append(track.state(value, belief) if unchanged < 1 else before)
            transitions.append(Transition(NONE, round(unchanged, DIGITS)))
    return Timeline(track.entity, track.attribute, tuple(states), tuple(transitions))
