import torch

from dynapro_allennlp.framework.int8 import Int8Linear


def test_it_is_close_to_the_layer_and_exactly_independent_of_other_rows():
    torch.manual_seed(0)
    linear, inputs = torch.nn.Linear(64, 8), torch.randn(2, 5, 64)
    inputs[1] *= 100
    inputs[0, 0] = 0
    quantized = Int8Linear(linear)
    torch.testing.assert_close(quantized(inputs)[0], linear(inputs)[0], atol=0.03, rtol=0)
    assert torch.equal(quantized(inputs)[0, :2], quantized(inputs[:1, :2])[0])
