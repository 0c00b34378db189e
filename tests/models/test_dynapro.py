import math
from dataclasses import replace

import pytest
import torch

from dynapro_allennlp.formats.reading import read_procedures
from dynapro_allennlp.framework import precision
from dynapro_allennlp.models.dynapro import Distributions
from dynapro_allennlp.procedure.labels import IGNORED
from tests.helpers import PROCEDURES, tensors, untrained

INPUTS = ("token_ids", "type_ids", "token_classes", "attributes")
GOLD = read_procedures(PROCEDURES)


@pytest.fixture
def parts():
    torch.manual_seed(0)
    reader, model = untrained()
    return reader, model.eval()


def distributions(reader, model, procedures):
    batch = tensors(reader, procedures)
    return model.distributions(*(batch[name] for name in INPUTS))


def assert_close(first, second, rows):
    width = min(first.spans.size(-1), second.spans.size(-1))
    for a, b in zip(first, second, strict=True):
        torch.testing.assert_close(a[rows, ..., :width].exp(), b[rows, ..., :width].exp())


def test_padding_changes_no_distribution(parts):
    short, long = GOLD[3], GOLD[1]
    assert_close(distributions(*parts, [short]), distributions(*parts, [short, long]), slice(len(short.steps)))


def test_a_step_sees_no_later_text(parts):
    other = replace(GOLD[3], steps=(*GOLD[3].steps[:2], "The dough burns into ash in the oven."))
    first, second = distributions(*parts, [GOLD[3]]), distributions(*parts, [other])
    assert_close(first, second, slice(2))
    assert not torch.allclose(first.classes[2], second.classes[2])


def test_the_transition_loss_reaches_the_attribute_heads_through_equation_5(parts):
    reader, model = parts
    batch = tensors(reader, GOLD[:1])
    batch["state_labels"].fill_(IGNORED)

    def gradients():
        model.zero_grad()
        model(**batch)["loss"].backward()
        return [
            model.span_head.scorer[-1].weight.grad.abs().sum(1),
            model.class_head.classifier.linear.weight.grad.abs().sum(1),
        ]

    assert all((rows > 0).all() for rows in gradients())
    model.attribute_aware.register_forward_hook(lambda module, inputs, output: output.detach())
    assert not any(rows.any() for rows in gradients())


def test_the_loss_is_the_sum_of_five_cross_entropies(parts):
    uniform = Distributions(*(torch.zeros(shape).log_softmax(-1) for shape in [(1, 2, 3), (1, 2, 2, 7), (1, 4)]))
    loss = parts[1].loss(uniform, torch.tensor([[[2, 1, 1], [2, 3, 4]]]), torch.tensor([2]))
    assert loss.item() == pytest.approx(2 * math.log(3) + 2 * math.log(7) + math.log(4))


@pytest.mark.parametrize("device", ["cpu", "cuda"])
@pytest.mark.parametrize("bf16", [False, True])
def test_training_uses_bf16_where_the_hardware_has_it_and_prediction_never(parts, monkeypatch, device, bf16):
    if (device == "cuda" and not torch.cuda.is_available()) or (bf16 and not precision.has_bf16(torch.device(device))):
        pytest.skip("needs other hardware")
    monkeypatch.setattr(precision, "has_bf16", lambda device: bf16)
    reader, model = parts
    batch = {name: value if name == "texts" else value.to(device) for name, value in tensors(reader, GOLD[:2]).items()}
    seen = []
    model.to(device).span_head.scorer.register_forward_hook(lambda module, inputs, output: seen.append(output.dtype))
    model.train()(**batch)["loss"].backward()
    assert all(parameter.grad.isfinite().all() for parameter in model.parameters())
    assert len(model.eval()(**batch)["procedures"]) == 2
    assert seen == [torch.bfloat16 if bf16 else torch.float32, torch.float32]
