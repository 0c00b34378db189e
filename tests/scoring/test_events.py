from dynapro_allennlp.procedure import Timeline
from dynapro_allennlp.scoring.events import tally


def counts(attribute, predicted, gold):
    rows = ([value or None for value in row.split(",")] for row in (predicted, gold))
    return tally(*(Timeline.from_values("e", attribute, row) for row in rows))


def test_an_event_needs_its_step_type_and_place():
    assert counts("location", "?,Cups,-", "jug,the cup,-") == (2, 2, 2)
    assert counts("location", "-,cup,cup", "?,cup,cup") == (0, 1, 1)
    assert counts("location", "?,?,cup", "?,cup,cup") == (0, 1, 1)
    assert counts("location", "?,pot,pot", "?,cup,cup") == (0, 1, 1)


def test_coming_and_ceasing_to_exist_is_no_change_of_another_attribute():
    assert counts("temperature", "-,?,hot,-", "-,?,hot,-") == (1, 1, 1)
    assert counts("temperature", "-,?", "-,hot") == (0, 0, 1)


def test_unlabelled_steps_do_not_count():
    assert counts("location", "?,cup,pot,pan", "?,cup,,pan") == (1, 1, 1)
