from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from dynapro_allennlp.dataset_readers.windows import Window, windows


def test_a_short_procedure_is_one_window():
    assert windows([5, 5], 10) == [Window(range(2), range(2))]


def test_neighbours_overlap_and_split_what_they_share():
    assert windows([1] * 10, 6) == [Window(range(6), range(5)), Window(range(4, 10), range(5, 10))]


@given(st.lists(st.integers(1, 40), min_size=1, max_size=60), st.integers(1, 90))
def test_each_step_is_owned_once_by_a_window_that_fits(sizes, budget):
    found = windows(sizes, budget)
    assert [step for window in found for step in window.own] == list(range(len(sizes)))
    for steps, own in found:
        assert set(own) <= set(steps)
        assert len(steps) == 1 or sum(sizes[step] for step in steps) <= budget
    assert all(a.steps.start < b.steps.start and a.steps.stop < b.steps.stop for a, b in pairwise(found))
    assert sum(sizes[step] for window in found for step in window.steps) <= 3 * sum(sizes)
