import pytest

from dynapro_allennlp.procedure import Timeline
from dynapro_allennlp.procedure.dependencies import Dependency, dependencies
from dynapro_allennlp.procedure.summary import Conversion, Move, summarize
from tests.helpers import grid


def summary(**rows):
    return summarize(grid(rows).timelines)


def test_transitions_follow_from_states():
    def kinds(attribute, values):
        return [transition.type for transition in Timeline.from_values("e", attribute, values).transitions]

    assert kinds("location", ["-", "?", "cup", "cup", "-", None]) == ["create", "move", "none", "destroy", None]
    assert kinds("temperature", ["?", "hot", "hot", "-"]) == ["change", "none", "change"]


def test_inputs_outputs_and_moves():
    found = summary(used="a,b,-,-", made="-,-,b,c", passing="-,a,-,-", back="a,-,a,a", still="a,a,a,a")
    assert (found.inputs, found.outputs) == (["used"], ["made"])
    assert found.moves == [Move("used", "a", "b", 1), Move("made", "b", "c", 3)]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ({"a": "x,-,-,-", "b": "-,y,y,y"}, [Conversion(("a",), ("b",), ("x", "y"), 1)]),
        ({"a": "x,-,-,-", "b": "-,-,x,x"}, [Conversion(("a",), ("b",), ("x",), 1)]),
        ({"a": "x,x,-,-", "b": "-,x,x,x"}, [Conversion(("a",), ("b",), ("x",), 1)]),
        ({"a": "x,x,-,-", "b": "-,-,-,x"}, []),  # The last two steps never pair.
        ({"a": "x,-,x,x"}, []),
    ],
)
def test_conversions(rows, expected):
    assert summary(**rows).conversions == expected


def test_a_change_enables_the_next_step_that_mentions_or_changes_the_entity():
    procedure = grid({"seed": "-,pod,pod,pod,soil"}, ["A seed forms.", "Rain falls.", "The seeds dry.", "It drops."])
    assert dependencies(procedure) == [Dependency(1, 3, "seed", "create", "-", "pod")]
    assert dependencies(grid({"leaf": "-,?,?"}, ["It buds.", "Leaves unfold."]))[0].enables == 2
