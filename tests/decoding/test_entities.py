import numpy as np

from dynapro_allennlp.decoding.entities import decode_entities, without_idle_entities
from dynapro_allennlp.procedure.words import Words
from tests.helpers import grid


def test_plural_and_singular_merge_and_the_likelier_of_two_overlapping_spans_stands():
    words = Words(["Leaves soak in olive oil", "Dry each leaf and the pans and a pan"])
    chances = np.zeros((len(words), 4))
    for first, extra, chance in [
        (0, 0, 0.9),
        (3, 1, 0.8),
        (4, 0, 0.6),
        (5, 0, 0.4),
        (7, 0, 0.7),
        (10, 0, 1),
        (13, 0, 1),
    ]:
        chances[first, extra] = chance
    assert [entity.name for entity in decode_entities(words, chances, 0.5)] == ["leaf", "olive oil", "pans"]


def test_a_found_entity_of_which_nothing_is_known_is_dropped():
    kept = without_idle_entities(grid({"moved": "?,cup", "idle": "?,?", "placed": "cup,cup", "absent": "-,-"}))
    assert list(kept.locations) == [entity.name for entity in kept.entities] == ["moved", "placed"]
