"""An int8 encoder, to compare with the precisions that DynaPro offers."""

import torch
from overrides import overrides


class Int8Linear(torch.nn.Module):
    """Each token has its own scale, so an answer does not depend on its batch-mates."""

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        weights, scales = _quantize(linear.weight.detach())
        self._weights, self._scales, self._bias = weights.t(), scales.t(), linear.bias.detach().float()

    @overrides(check_signature=False)
    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows, scales = _quantize(inputs[0])
        products = torch._int_mm(rows, self._weights).float().mul_(scales)
        return torch.addcmul(self._bias, products, self._scales, out=products).to(inputs.dtype)[None]


def _quantize(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    scales = rows.abs().amax(1, keepdim=True).float() / 127
    return (rows / scales).round_().to(torch.int8), scales


def use_int8(encoder: torch.nn.Module) -> None:
    for parent in list(encoder.modules()):
        for name, child in parent.named_children():
            if isinstance(child, torch.nn.Linear):
                setattr(parent, name, Int8Linear(child))
