import torch

from dynapro_allennlp.framework.wide_lstm import run_lstm


def test_outputs_and_gradients_are_torchs_own_to_the_precision_of_bf16():
    torch.manual_seed(0)
    lstm = torch.nn.LSTM(6, 128, batch_first=True)
    inputs, target = (3 * torch.randn(3, 9, 6)).requires_grad_(), torch.randn(3, 9, 128)

    def results(bf16):
        with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
            outputs = run_lstm(lstm, inputs)
        return outputs.float(), *torch.autograd.grad((outputs * target).sum(), [inputs, *lstm.parameters()])

    for ours, exact in zip(results(True), results(False), strict=True):
        assert 0 < (ours - exact).norm() / exact.norm() < 0.01
