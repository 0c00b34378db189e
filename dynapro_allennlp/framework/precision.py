"""Chooses the precision from the hardware, so that no config has to."""

import torch

from dynapro_allennlp.errors import InputError, quote
from dynapro_allennlp.framework.int8 import use_int8

PRECISIONS = ("auto", "fp32", "bf16", "int8")


def has_bf16(device: torch.device) -> bool:
    """Whether the hardware multiplies in bf16. Emulated, it is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return device.type == "cpu" and any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16"))


def mixed_precision(device: torch.device, enabled: bool) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled and has_bf16(device))


def set_precision(module: torch.nn.Module, precision: str) -> str:
    """Converts a module for prediction, and says to what.

    `auto` is bf16 where that is faster and gives each input the same answer in any batch, and otherwise fp32.
    """
    device = next(module.parameters()).device
    if precision not in PRECISIONS:
        raise InputError(f"the precision is {quote(precision)}; choose one of {', '.join(PRECISIONS)}.")
    if precision == "auto":
        shapes = {layer.weight.shape for layer in module.modules() if isinstance(layer, torch.nn.Linear)}
        precision = "bf16" if has_bf16(device) and all(_rounds_rows_alike(s, device) for s in shapes) else "fp32"
    if precision == "int8":
        if device.type != "cpu":
            raise InputError(f"int8 runs only on the CPU and the model is on {device}; choose bf16.")
        use_int8(module)
    if precision == "bf16" or (precision == "int8" and has_bf16(device)):
        module.to(torch.bfloat16)
    return precision


def _rounds_rows_alike(shape: torch.Size, device: torch.device) -> bool:
    """Some kernels split a sum by the size of the batch. In bf16 the different rounding can change an answer."""
    generator = torch.Generator().manual_seed(0)
    weight, inputs = (
        (torch.rand(rows, shape[1], generator=generator) - 0.5).to(device, torch.bfloat16) for rows in (shape[0], 1024)
    )
    together = torch.nn.functional.linear(inputs, weight)
    return all(torch.equal(torch.nn.functional.linear(inputs[:n], weight), together[:n]) for n in (12, 50, 200))
