import json
import random

import pytest
from allennlp.predictors import Predictor
from allennlp.training import GradientDescentTrainer
from transformers import AutoConfig, AutoModel, AutoTokenizer

from dynapro_allennlp.formats.reading import read_procedures
from dynapro_allennlp.training.data import hold_out
from tests.helpers import FIXTURES, PROCEDURES, run_script, write_records

EFFECTS = {"Heat": "None", "Drop": 'a "mess" 😀', "Carry": None}  # Names that a config could mistake.


def records(count):
    chance = random.Random(0)
    for index in range(count):
        entities = chance.sample(["water", "clay", "wax", "dough", "butter", "juice", "cream", "tin"], 2)
        actions = [(chance.choice(list(EFFECTS)), chance.choice(entities)) for _ in range(3)]
        timelines = []
        for entity in entities:
            states = ["?"]
            for verb, thing in actions:
                states.append((thing == entity and EFFECTS[verb]) or states[-1])
            timelines.append({"entity": entity, "attribute": "Feel", "states": states})
        yield {"id": index, "steps": [f"{verb} the {thing}." for verb, thing in actions], "timelines": timelines}


@pytest.fixture
def data(tmp_path):
    return write_records(tmp_path / "data.jsonl", *records(40))


@pytest.fixture
def base(trained):
    return trained("dynapro_tiny_fast") / "model.tar.gz"


@pytest.fixture
def train(command, base, tmp_path, monkeypatch):
    for name in ("ALLENNLP_LOG_LEVEL", "TQDM_DISABLE", "TRANSFORMERS_VERBOSITY"):
        monkeypatch.setenv(name, "")  # So that what the command sets is undone.
        monkeypatch.delenv(name)
    return lambda *args: command("dynapro", "train", "--from", base, "--out", tmp_path / "out", "--epochs", 2, *args)


def test_from_an_encoder_to_a_model_that_has_learnt(data, tmp_path):
    encoder = FIXTURES / "tiny_encoder"
    for part in (AutoModel.from_config(AutoConfig.from_pretrained(encoder)), AutoTokenizer.from_pretrained(encoder)):
        part.save_pretrained(tmp_path / "encoder")
    result = run_script("dynapro", "train", data, "--encoder", "encoder", "--out", "out", cwd=tmp_path)
    assert result.status == 0, result.err
    said = result.err.splitlines()
    assert said[1:3] == ['  feel: 2 classes (None, a "mess" 😀)', "Training on 32 procedures, with 8 held out."]
    assert [line.split(":")[0] for line in said[3:]] == [f"Epoch {epoch} of 25" for epoch in range(1, 26)]
    assert all(word in result.out for word in ("feel", "no change", "out/model.tar.gz"))
    names = {path.name for path in (tmp_path / "out").iterdir()}
    assert names == {"config.json", "train.jsonl", "dev.jsonl", "model.tar.gz", "scores.json"}
    scores = json.loads((tmp_path / "out" / "scores.json").read_text())["attributes"]["feel"]
    assert scores["state_accuracy"] > 0.9 > 0.7 > scores["no_change_state_accuracy"]
    tracked = Predictor.from_path(tmp_path / "out" / "model.tar.gz").predict_json(
        {"steps": ["Heat the wax.", "Drop the wax."], "entities": ["wax"]}
    )
    assert [state["value"] for state in tracked["timelines"][0]["states"]] == ["?", "None", 'a "mess" 😀']


def test_adding_an_attribute_leaves_the_others_exactly_as_they_were(train, data, base, tmp_path):
    assert "location: spans of the text, kept as it is" in train(data, "--epochs", 25).err
    assert json.loads((tmp_path / "out" / "scores.json").read_text())["mean"]["state_accuracy"] > 0.9
    gold = read_procedures(PROCEDURES)
    before, after = (Predictor.from_path(path).track(gold) for path in (base, tmp_path / "out" / "model.tar.gz"))
    for old, new in zip(before, after, strict=True):
        assert list(old.timelines) == new.timelines_of("location")
        assert len(new.timelines_of("feel")) == len(old.entities)


def test_every_bad_record_is_reported_before_anything_is_written(train, data, tmp_path):
    good = next(records(1))
    bad = [good | {"steps": ["Wait."]}, {"steps": ["Wait."], "entities": ["tin"]}, good | {"steps": ["tin " * 600] * 3}]
    data.write_text(data.read_text() + "{oops\n" + "".join(json.dumps(record) + "\n" for record in bad))
    result = train(data)
    assert [line.split(":")[1].split()[-1] for line in result.err.splitlines()[:-1]] == ["41", "42", "43", "44"]
    assert result.status == 1
    assert not (tmp_path / "out").exists()


def test_labels_that_match_no_span_are_reported(train, tmp_path):
    (tmp_path / "data.jsonl").write_text(PROCEDURES.read_text().replace('"tap", "kettle"', '"well", "kettle"'))
    result = train(tmp_path / "data.jsonl")
    assert "line 2: procedure 'tea' gives 'water' the location 'well'" in result.err
    assert result.status == 0


def test_a_dev_file_may_not_repeat_the_training_data(train, data, tmp_path):
    result = train(data, "--dev", write_records(tmp_path / "dev.jsonl", *records(1)))
    assert (result.status, "dev.jsonl, line 1: procedure '0' is also in the training data" in result.err) == (1, True)


def test_nothing_is_overwritten_unasked(train, data, tmp_path):
    out = tmp_path / "out"
    assert train(data).status == 0
    model = (out / "model.tar.gz").read_bytes()
    assert "--force" in train(data).err
    assert "holds the input" in train(out / "train.jsonl", "--force").err
    assert "holds other files" in train(data, "--out", tmp_path, "--force").err
    assert (out / "model.tar.gz").read_bytes() == model
    assert train(data, "--force").status == 0


def test_the_same_command_resumes(train, data, monkeypatch):
    train_epoch = GradientDescentTrainer._train_epoch

    def interrupted(trainer, epoch):
        if epoch:
            trainer._checkpointer.save_checkpoint(trainer)
            raise KeyboardInterrupt
        return train_epoch(trainer, epoch)

    with monkeypatch.context() as patch:
        patch.setattr(GradientDescentTrainer, "_train_epoch", interrupted)
        assert train(data).status == 130
    assert "other data or options" in train(data, "--seed", 2).err
    result = train(data)
    assert (result.status, "Epoch 1 of" in result.err, "Epoch 2 of" in result.err) == (0, False, True)


@pytest.mark.parametrize("seed", range(20))
def test_holding_out_keeps_a_text_on_one_side_and_a_rare_attribute_in_training(data, seed):
    procedures = read_procedures(data)[:4] * 2 + read_procedures(PROCEDURES)[:1]
    training, held_out = hold_out(procedures, seed)
    assert (len(training), len(held_out), procedures[-1] in training) == (7, 2, True)
    assert held_out[0] == held_out[1]
