import pytest

from dynapro_allennlp.errors import InputError
from dynapro_allennlp.formats.records import from_record
from dynapro_allennlp.procedure.labels import IGNORED
from tests.helpers import FIXTURES, PROCEDURES, grid, tensors, untrained, write_records

VOCABULARY = (FIXTURES / "tiny_encoder" / "vocab.txt").read_text().splitlines()
STEPS = ["Boil the water.", "Pour it into a cup.", "Drop the cup in a bowl."]


@pytest.fixture(scope="module")
def reader():
    return untrained()[0]


def tokens(ids):
    return " ".join(VOCABULARY[index] for index in ids if index)


def test_a_context_is_equation_2(reader):
    batch = tensors(reader, [grid({"water; tea": "?,?,cup,cup"}, STEPS)])
    assert [tokens(row) for row in batch["token_ids"][:2]] == [
        "[CLS] where is water or tea ? [SEP] nowhere unknown boil the water . [SEP]",
        "[CLS] where is water or tea ? [SEP] nowhere unknown boil the water . pour it into a cup . [SEP]",
    ]
    assert batch["token_classes"][0, 7:16].tolist() == [-1, 0, 1, 2, 2, 2, 2, -1, -2]


def test_a_place_named_only_later_is_unknown_until_then(reader):
    batch = tensors(reader, [grid({"water": "-,cups,cups,bowl"}, STEPS)])
    assert batch["state_labels"][..., 0].tolist() == [[0, 1], [2, 2], [2, 2]]
    (_, cup, _), (_, bowl, _) = batch["state_labels"][2]
    assert tokens(batch["token_ids"][2, [cup - 1, cup, bowl]]) == "a cup bowl"


def test_unlabelled_states_have_no_label(reader):
    procedure = from_record({"steps": STEPS[:2], "timelines": [{"entity": "water", "states": [None, "?", "-"]}]})
    batch = tensors(reader, [procedure])
    assert batch["state_labels"][0, 0].tolist() == [IGNORED] * 3
    assert batch["transition_labels"].tolist() == [IGNORED, 3]


def test_special_tokens_in_the_text_are_text(reader):
    ids = tensors(reader, [grid({"[SEP]": "?,?"}, ["Boil [SEP] it."])])["token_ids"][0]
    assert tokens(ids).count("[SEP]") == 2


def test_training_takes_one_context_at_a_time(reader):
    single = untrained(**{"validation_dataset_reader.single_contexts": True})[0]
    assert len(list(single.read(PROCEDURES))) == sum(len(i["token_ids"].tensor) for i in reader.read(PROCEDURES))


@pytest.mark.parametrize(
    ("record", "words"),
    [
        ({"steps": ["water " * 600], "entities": ["water"], "states": [["?", "?"]]}, "609 tokens.*reads 512"),
        ({"steps": ["Boil it."], "entities": ["water"]}, "no labels"),
        ({"steps": [" "], "entities": ["water"], "states": [["?", "?"]]}, "no text"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_line(reader, tmp_path, record, words):
    path = write_records(tmp_path / "in.jsonl", {"steps": ["a"], "entities": ["a"], "states": [["?", "?"]]}, record)
    with pytest.raises(InputError, match=rf"in\.jsonl, line 2: .*{words}"):
        list(reader.read(path))
