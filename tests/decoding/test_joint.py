from types import SimpleNamespace

import pytest

from dynapro_allennlp.decoding.joint import _places
from dynapro_allennlp.decoding.track import Value


def places(start, arrival, move):
    options = [[Value(key, None, chance) for key, chance in state.items()] for state in (start, arrival)]
    found = _places(SimpleNamespace(values=options.__getitem__), True, ["move"], [[1 - move, 0, move, 0]])
    return found[0].key, found[1].key


@pytest.mark.parametrize(
    ("start", "move", "expected"),
    [
        ({"cup": 0.6, "?": 0.4}, 0.95, ("?", "cup")),
        ({"cup": 0.99, "?": 0.01}, 0.6, ("cup", "cup")),
        ({"cup": 0.99, "?": 0.01}, 0.99, ("cup", "pot")),
    ],
)
def test_when_a_move_would_end_where_it_began_the_least_sure_part_gives_way(start, move, expected):
    assert places(start, {"cup": 0.9, "pot": 0.1}, move) == expected
