"""Linear layers that multiply in int8."""

import torch
from overrides import overrides


class Int8Linear(torch.nn.Module):
    """Each row has its own scale and integer sums are exact, so an answer does not depend on its batch-mates."""

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        weights, scales = _quantize(linear.weight.detach())
        self._weights, self._scales, self._bias = weights.t(), scales.t(), linear.bias.detach().float()

    @overrides(check_signature=False)
    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows, scales = _quantize(inputs.flatten(0, -2))
        products = torch._int_mm(rows, self._weights).float().mul_(scales)
        outputs = torch.addcmul(self._bias, products, self._scales, out=products)
        return outputs.to(inputs.dtype).unflatten(0, inputs.shape[:-1])


def _quantize(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    scales = rows.abs().amax(1, keepdim=True).float().clamp(min=1e-12) / 127
    return (rows / scales).round_().to(torch.int8), scales


def use_int8(encoder: torch.nn.Module) -> None:
    for parent in list(encoder.modules()):
        for name, child in parent.named_children():
            if isinstance(child, torch.nn.Linear):
                setattr(parent, name, Int8Linear(child))
