"""The paper's two decoders (section 5.3), and the inconsistencies that it counts (section 5.6)."""

from collections.abc import Sequence
from typing import NamedTuple

from allennlp.common import Registrable
from overrides import overrides

from dynapro_allennlp.procedure import DESTROY, NONE, NOWHERE, State, Timeline, Transition, transition_between
from dynapro_allennlp.procedure.words import phrase_stems


class StepEvidence(NamedTuple):
    """What the model predicts from one context: the likeliest value on each side, and every transition's chance."""

    before: State
    after: State
    transitions: dict[str, float]

    @property
    def transition(self) -> str:
        return max(self.transitions, key=self.transitions.__getitem__)


class StepwiseDecoder(Registrable):
    """State 0 is step 1's `before`. Each later state is chosen by `_next`, and transitions follow from states."""

    default_implementation = "transitions_first"

    def decode(self, entity: str, attribute: str, steps: Sequence[StepEvidence]) -> Timeline:
        states, transitions = [steps[0].before], []
        for step in steps:
            states.append(self._next(states[-1], step))
            kind = transition_between(attribute, states[-2].value, states[-1].value)
            transitions.append(Transition(kind, step.transitions[str(kind)]))
        return Timeline(entity, attribute, tuple(states), tuple(transitions))

    def _next(self, state: State, step: StepEvidence) -> State:
        raise NotImplementedError


@StepwiseDecoder.register("attributes_only")
class AttributesOnlyDecoder(StepwiseDecoder):
    """The paper's sentence-level decoder."""

    @overrides
    def _next(self, state: State, step: StepEvidence) -> State:
        return _predicted_value(state, step)


@StepwiseDecoder.register("transitions_first")
class TransitionsFirstDecoder(StepwiseDecoder):
    """The paper's document-level decoder: follows the transitions, and the attributes where those fail."""

    @overrides
    def _next(self, state: State, step: StepEvidence) -> State:
        if step.transition == NONE:
            return state
        if step.transition == DESTROY and state.value != NOWHERE:
            return State(NOWHERE, confidence=step.transitions[DESTROY])
        # A supported create or move takes the predicted value, and so does inferring a transition from that value.
        return _predicted_value(state, step)


def _predicted_value(state: State, step: StepEvidence) -> State:
    """Another mention of the same place is no change."""
    return state if phrase_stems(str(state.value)) == phrase_stems(str(step.after.value)) else step.after


def unsupported_transitions(timeline: Timeline, steps: Sequence[StepEvidence]) -> list[str]:
    """The predicted transitions that the state before them and the predicted value after them rule out."""
    unsupported = []
    for state, step in zip(timeline.states, steps, strict=False):
        after = NOWHERE if step.transition == DESTROY else _predicted_value(state, step).value
        if step.transition not in (NONE, transition_between(timeline.attribute, state.value, after)):
            unsupported.append(step.transition)
    return unsupported
