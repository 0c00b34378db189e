import json
import random

import pytest
import torch
from allennlp.predictors import Predictor

from dynapro_allennlp.formats.records import from_record
from tests.helpers import ATTRIBUTES, CONFIGS, tensors, tracking, untrained

STEPS = ["Pour water into a kettle.", "Boil it.", "The driver loads it."]
STATES = {
    "location": ["?", "kettle", "kettle", "kettle"],
    "temperature": ["cold", "cold", "hot", "hot"],
    "owner": ["-", "?", "?", "driver"],
}
READERS = {"dynapro_tiny": "validation_dataset_reader", "dynapro_tiny_fast": "dataset_reader"}


@pytest.fixture(params=READERS)
def parts(request):
    torch.manual_seed(0)
    reader, model = untrained(request.param, **tracking(ATTRIBUTES, READERS[request.param]))

    def batch(states):
        timelines = [{"entity": "water", "attribute": name, "states": row} for name, row in states.items()]
        return tensors(reader, [from_record({"steps": STEPS, "entities": ["water"], "timelines": timelines})])

    return batch, model


def fit(model, batch):
    optimizer = torch.optim.Adam(model.parameters(), 3e-3)
    for _ in range(80):
        optimizer.zero_grad()
        model(**batch)["loss"].backward()
        optimizer.step()
    return model.eval()(**batch)["procedures"][0].timelines


def test_classes_and_spans_are_learnt_beside_location(parts):
    batch, model = parts
    timelines = fit(model, batch(STATES))
    assert {timeline.attribute: timeline.values for timeline in timelines} == STATES
    assert [transition.type for transition in timelines[1].transitions] == ["none", "change", "none"]
    assert timelines[2].states[-1][:4] == ("driver", 3, 4, 10)


def test_a_state_between_unlabelled_ones_adds_loss_and_they_add_none(parts):
    batch, model = parts
    model.eval()
    assert model(**batch({name: [None] * 4 for name in STATES}))["loss"].item() == pytest.approx(0, abs=1e-6)
    for name, value in [("location", "kettle"), ("location", "-"), ("temperature", "HOT"), ("owner", "kettle")]:
        assert model(**batch({name: [None, None, value, None]}))["loss"] > 0.1


def test_five_attributes_take_one_encoder_pass():
    tokens = []
    for attributes in (ATTRIBUTES[:1], ATTRIBUTES + [ATTRIBUTES[1] | {"name": name} for name in "ab"]):
        reader, model = untrained("dynapro_tiny_fast", **tracking(attributes))
        model.embedder.register_forward_hook(lambda module, inputs, output: tokens.append(len(output)))
        [tracked] = model.eval()(**tensors(reader, [from_record({"steps": STEPS, "entities": ["water"]})]))[
            "procedures"
        ]
        assert len(tracked.timelines) == len(attributes)
    assert tokens == [tokens[0]] * 2


def recipes():
    """The text never names the place, which only a classifier can therefore give."""
    chance, places = random.Random(0), {"boil": "pot", "knead": "board", "press": "mold", "turn": None}
    for index, split in enumerate(["train"] * 40 + ["dev"] * 10):
        names = chance.sample(["flour", "cream", "butter", "apples", "dough"], 1)
        verbs = [chance.choice(list(places)) for _ in range(2)] if index else ["turn"]
        yield {
            "id": index,
            "split": split,
            "ingredient_list": names,
            "text": {str(step): [verb, "the", names[0], "."] for step, verb in enumerate(verbs)},
            "ingredients": {str(step): [0] for step in range(len(verbs))},
            "events": {str(step): {"location": [places[verb]]} for step, verb in enumerate(verbs) if places[verb]},
        }


def test_the_cooking_config_learns_recipes_end_to_end(command, tmp_path):
    corpus = list(recipes())
    corpus[-1]["events"]["0"] = {"location": ["wok"]}  # No training recipe has this class.
    (tmp_path / "recipes.json").write_text(json.dumps(corpus))
    config = tmp_path / "cooking.jsonnet"
    config.write_text(
        f"(import '{CONFIGS}/dynapro_cooking.jsonnet') + (import '{CONFIGS}/tiny.libsonnet')"
        "+ { class_lstm:: 32, transition_lstm:: 32, trainer+: { num_epochs: 20 } }"
    )
    paths = {
        "train_data_path": f"{tmp_path}/recipes.json:train",
        "validation_data_path": f"{tmp_path}/recipes.json:dev",
    }
    result = command("allennlp", "train", config, "-s", tmp_path / "run", "-o", json.dumps(paths))
    assert result.status == 0, result.err
    still = sum(not recipe["events"] for recipe in corpus[:40])
    assert f"Training on {40 - still} of {40 - still} eligible procedures. Left out: {still} with no" in result.out
    assert json.loads((tmp_path / "run" / "metrics.json").read_text())["best_validation_mean_change_f1"] > 0.8
    predictor = Predictor.from_path(tmp_path / "run" / "model.tar.gz")
    assert predictor._model.labels.attributes[0].classes == ("board", "mold", "pot")
