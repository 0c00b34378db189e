import pytest
from hypothesis import given
from hypothesis import strategies as st

from dynapro_allennlp.decoding.stepwise import StepEvidence, StepwiseDecoder, unsupported_transitions
from dynapro_allennlp.procedure import State, Timeline

KINDS = ["none", "create", "move", "destroy"]


def evidence(before, kind, after):
    return StepEvidence(State(before), State(after), {name: 0.7 if name == kind else 0.1 for name in KINDS})


@pytest.mark.parametrize(
    ("before", "kind", "after", "decoded", "supported"),
    [
        ("cup", "none", "sink", "cup", True),
        ("cup", "move", "sink", "sink", True),
        ("cup", "move", "the Cups", "cup", False),
        ("cup", "move", "-", "-", False),
        ("-", "move", "cup", "cup", False),
        ("-", "create", "?", "?", True),
        ("-", "create", "-", "-", False),
        ("cup", "create", "sink", "sink", False),
        ("cup", "destroy", "cup", "-", True),
        ("-", "destroy", "-", "-", False),
    ],
)
def test_transitions_lead_where_the_attributes_support_them(before, kind, after, decoded, supported):
    steps = [evidence(before, kind, after)]
    timeline = StepwiseDecoder.by_name("transitions_first")().decode("e", "location", steps)
    assert timeline.values == [before, decoded]
    assert unsupported_transitions(timeline, steps) == ([] if supported else [kind])


def test_the_sentence_level_decoder_ignores_transitions():
    steps = [evidence("cup", "none", "sink"), evidence("-", "destroy", "sea")]
    assert StepwiseDecoder.by_name("attributes_only")().decode("e", "location", steps).values == ["cup", "sink", "sea"]


VALUES = st.sampled_from(["-", "?", "cup", "Cups", "sink"])


@pytest.mark.parametrize("name", ["transitions_first", "attributes_only"])
@given(st.lists(st.builds(evidence, VALUES, st.sampled_from(KINDS), VALUES), min_size=1))
def test_transitions_always_agree_with_states(name, steps):
    timeline = StepwiseDecoder.by_name(name)().decode("e", "location", steps)
    implied = Timeline.from_values("e", "location", timeline.values)
    assert len(timeline.states) == len(steps) + 1
    assert [step.type for step in timeline.transitions] == [step.type for step in implied.transitions]
