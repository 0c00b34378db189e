import pytest

from dynapro_allennlp import Result
from tests.helpers import grid

STEPS = ["Drop the leaves in a pot.", "They become tea."]
RESULT = Result(grid({"leaves; herb": "?,pot,-", "tea": "-,-,pot"}, STEPS))


@pytest.mark.parametrize("name", ["leaves; herb", "Leaf", "HERBS", "the leaves"])
def test_an_entity_is_found_by_any_alias_case_or_number(name):
    assert name in RESULT
    assert RESULT[name].values() == ["?", "pot", "-"]


def test_it_answers_the_papers_questions():
    leaves, tea = (RESULT[name] for name in RESULT)
    assert (leaves.after(1), tea.after(-1)) == ("pot", "pot")
    assert (leaves.created, leaves.destroyed, tea.created, tea.destroyed) == (None, 2, 2, None)
    assert (RESULT.inputs, RESULT.outputs) == (["leaves; herb"], ["tea"])
    assert RESULT.moves == [("leaves; herb", "?", "pot", 1)]
    assert RESULT.conversions == [(("leaves; herb",), ("tea",), ("pot",), 2)]
    assert [(event.step, event.type) for event in RESULT.events] == [(1, "move"), (2, "destroy"), (2, "create")]
    assert [(edge.step, edge.enables) for edge in RESULT.dependencies] == [(1, 2)]


def test_rows_have_every_state():
    rows = [(row["entity"], row["step"], row["transition"], row["value"]) for row in RESULT.to_rows()]
    assert rows[3:] == [("tea", 0, None, "-"), ("tea", 1, "none", "-"), ("tea", 2, "create", "pot")]


def test_a_wrong_question_says_what_can_be_asked():
    with pytest.raises(KeyError, match="use one of"):
        RESULT["pot"]
    with pytest.raises(KeyError, match="add it to `attributes`"):
        RESULT["tea"].after(1, "temperature")
    with pytest.raises(IndexError, match="to 2"):
        RESULT["tea"].after(3)


def test_two_results_in_a_notebook_share_no_anchor():
    first, second = (RESULT._repr_html_().split('<tr id="')[1].split('"')[0] for _ in range(2))
    assert first != second
