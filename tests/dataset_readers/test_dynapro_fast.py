import numpy as np
import pytest

from dynapro_allennlp.errors import InputError
from dynapro_allennlp.modules.word_masking import WordMasking
from dynapro_allennlp.procedure.labels import IGNORED
from tests.helpers import grid, untrained

STEPS = ["Pour the salt water into a cup.", "Drop the Cups in salt."]


@pytest.fixture(scope="module")
def read():
    reader = untrained("dynapro_tiny_fast")[0]
    return lambda *args: reader.text_to_instance(grid(*args))["readings"].metadata


def test_mentions_have_levels(read):
    rows = read({"salt water": "?,?,?", "hot water": "?,?,?", "watter": "?,?,?", "lava": "?,?,?"}, STEPS).rows
    found = [{int(word): row.mentions[word] for word in np.flatnonzero(row.mentions)} for row in rows]
    assert found == [{2: 3, 3: 3, 12: 1}, {3: 2}, {3: 1}, {}]


def test_a_place_label_names_every_matching_span(read):
    [row] = read({"water": "?,the cup,moon"}, STEPS).rows
    assert row.labels[[0, 2], 0, 0].tolist() == [0, IGNORED]
    assert np.argwhere(row.passage.places == row.labels[1, 0, 0]).tolist() == [[6, 0], [10, 0]]


def test_a_long_procedure_is_labelled_in_the_windows_that_mention_the_entity(read):
    reading = read({"water": "?," * 201 + "cup"}, ["Turn the handle."] * 200 + STEPS[:1])
    [row] = reading.rows
    assert len(reading.passages) > 4
    assert row.passage is reading.passages[-1]
    assert (row.labels[0, 0, 1], row.labels[-2:, 0, 2].tolist()) == (1, [0, 2])
    assert row.passage.places[-2, 0] == row.labels[-1, 0, 0]


def test_a_step_too_long_for_the_encoder_is_refused(read):
    with pytest.raises(InputError, match="600 tokens in step 2"):
        read({"water": "?,?,?"}, ["Boil it.", "water " * 600])


def test_masking_hides_mentions_in_a_copy(read):
    reading = read({"salt water": "?,?,?"}, STEPS)
    [passage] = reading.passages
    [masked] = WordMasking(entities=1, words=0)([passage], reading.rows)
    changed = np.flatnonzero(masked.token_ids != passage.token_ids)
    assert changed.tolist() == list(range(passage.first_tokens[2], passage.last_tokens[3] + 1))
    assert set(masked.token_ids[changed]) == {4}
