import random
from dataclasses import replace

import pytest
import torch
from allennlp.predictors import Predictor
from hypothesis import given
from hypothesis import strategies as st

from dynapro_allennlp.formats.reading import read_procedures
from dynapro_allennlp.formats.records import from_record
from dynapro_allennlp.framework import precision
from dynapro_allennlp.predictors.procedure_predictor import ProcedurePredictor
from dynapro_allennlp.procedure import Entity, Timeline
from tests.helpers import ATTRIBUTES, PROCEDURES, assert_same_tracking, tensors, tracking, untrained

GOLD = read_procedures(PROCEDURES)
FILLER = ["Turn the handle.", "Heat the pan.", "The sun warms the puddle."]


@pytest.fixture(scope="module")
def load(trained):
    return lambda **options: Predictor.from_path(trained("dynapro_tiny_fast") / "model.tar.gz", **options)


@pytest.fixture(scope="module")
def erratic():
    """Random heads that see events everywhere, in windows of a few steps."""
    torch.manual_seed(0)
    reader, model = untrained("dynapro_tiny_fast", **{"dataset_reader.window": 12}, **tracking(ATTRIBUTES))
    for head in (model.heads[0].transition_crf, *model.heads[1:]):
        head.step[-1].weight.data *= 30
    return ProcedurePredictor(model, reader, precision="fp32")


STEP = st.lists(st.sampled_from(["water", "the", "cup", "Cups", "is", ".", "é", "\u200b"]), max_size=7).map(" ".join)


@given(st.lists(STEP, max_size=12))
def test_every_timeline_is_consistent(erratic, steps):
    [tracked] = erratic.track([from_record({"steps": [*steps, "."], "entities": ["water", "cup", "lava"]})])
    for timeline in tracked.timelines:
        implied = Timeline.from_values("", timeline.attribute, timeline.values)
        assert [step.type for step in timeline.transitions] == [step.type for step in implied.transitions]
        assert all(0 <= item.confidence <= 1 for item in timeline.states + timeline.transitions)
        for value, step, start, end, _ in timeline.states:
            assert value in ("-", "?", "hot", "cold") if step is None else value == tracked.steps[step - 1][start:end]


def test_one_encoder_pass_serves_hundreds_of_entities(load):
    predictor, seen = load(), []
    predictor._model.embedder.register_forward_hook(lambda module, inputs, output: seen.append(len(output)))
    many = replace(GOLD[1], entities=tuple(Entity(f"water {index}") for index in range(300)))
    list(predictor.track([GOLD[1]]))
    [tracked] = predictor.track([many])
    assert len(tracked.timelines) == 300
    assert seen == [seen[0]] * 2


def test_an_event_in_the_last_of_many_windows_is_found(load):
    steps = [*random.Random(0).choices(FILLER, k=3000), "Put the butter on a dish."]
    [tracked] = load().track([from_record({"steps": steps, "entities": ["butter"]})])
    [timeline] = tracked.timelines
    assert timeline.states[-1].step > 2950  # In the last window. The toy model cannot tell which word.
    assert timeline.transitions[-1].type in ("create", "move")


def test_one_timeline_is_learnt_across_windows():
    steps = [
        "Pour the water into a cup.",
        *FILLER * 3,
        "Tip the water into a pan.",
        *FILLER * 3,
        "The water melts away.",
    ]
    states = ["?", *["cup"] * 10, *["pan"] * 10, "-"]
    torch.manual_seed(0)
    reader, model = untrained("dynapro_tiny_fast", **{"dataset_reader.window": 24, "model.masking": None})
    batch = tensors(reader, [from_record({"steps": steps, "entities": ["water"], "states": [states]})])
    assert len(batch["readings"][0].rows) >= 3
    optimizer = torch.optim.Adam(model.parameters(), 3e-3)
    for _ in range(60):
        optimizer.zero_grad()
        model(**batch)["loss"].backward()
        optimizer.step()
    assert model.eval()(**batch)["procedures"][0].timelines[0].values == states


@pytest.mark.parametrize("name", ["auto", "int8"])
def test_batch_mates_change_no_prediction_at_a_faster_precision(load, name):
    predictor = load(precision=name)
    for alone, together in zip(predictor.track(GOLD, batch_size=1), predictor.track(GOLD), strict=True):
        assert_same_tracking(alone, together)


@pytest.mark.parametrize(("has_bf16", "alike"), [(True, True), (True, False), (False, True)])
def test_bf16_is_the_default_only_where_it_is_fast_and_ignores_the_batch(load, monkeypatch, has_bf16, alike):
    monkeypatch.setattr(precision, "has_bf16", lambda device: has_bf16)
    monkeypatch.setattr(torch.nn.functional, "linear", lambda rows, weight: rows + (0 if alike else len(rows)))
    assert load()._model.embedder.encoder.dtype == (torch.bfloat16 if has_bf16 and alike else torch.float32)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_every_trained_weight_gets_a_gradient(device):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs a GPU")
    reader, model = untrained("dynapro_tiny_fast", **tracking(ATTRIBUTES))
    batch = tensors(reader, GOLD[:3])
    model.to(device).train()(**batch)["loss"].backward()
    assert all(weight.grad.isfinite().all() for weight in model.parameters() if weight.requires_grad)
    assert len(model.eval()(**batch)["procedures"]) == 3
