"""Decodes an attribute that each step either keeps or sets."""

from dynapro_allennlp.decoding.track import Track
from dynapro_allennlp.procedure import NONE, NOWHERE, Timeline, Transition, transition_between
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


def while_existing(timeline: Timeline, location: Timeline) -> Timeline:
    """The attribute has no value while the location says that the entity does not exist."""
    if NOWHERE not in location.values:
        return timeline
    absent = [state.value == NOWHERE for state in location.states]
    states = tuple(both[gone] for gone, *both in zip(absent, timeline.states, location.states, strict=True))
    transitions = tuple(
        Transition(transition_between(timeline.attribute, states[k].value, states[k + 1].value), its.confidence)
        if absent[k] or absent[k + 1]
        else own
        for k, (own, its) in enumerate(zip(timeline.transitions, location.transitions, strict=True))
    )
    return Timeline(timeline.entity, timeline.attribute, states, transitions)
