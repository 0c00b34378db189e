"""A faster way to train a wide LSTM on a CPU with bf16.

Torch's own backward pass there takes five to eight times as long as its forward pass. This one finds the weights'
gradients in one bf16 product over all positions.
"""

from typing import Any

import torch
from torch.nn.functional import linear

_WIDE = 128  # Below this, Python's loop over positions costs what the products save.


def run_lstm(lstm: torch.nn.LSTM, inputs: torch.Tensor) -> torch.Tensor:
    """The outputs of a one-layer, one-way, batch-first LSTM."""
    if not (inputs.is_cpu and torch.is_autocast_enabled("cpu") and lstm.hidden_size >= _WIDE):
        return lstm(inputs)[0]
    input_weight, hidden_weight, input_bias, hidden_bias = lstm.parameters()
    gates = linear(inputs.transpose(0, 1), input_weight, input_bias + hidden_bias)
    return _Recurrence.apply(gates, hidden_weight.to(gates.dtype)).transpose(0, 1)


class _Recurrence(torch.autograd.Function):
    """From the inputs' share of the gates, (length, batch, 4 * hidden), to the outputs, (length, batch, hidden)."""

    @staticmethod
    def forward(ctx: Any, gates: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
        cell = torch.zeros(gates.size(1), weight.size(1))
        hidden = [cell.to(weight.dtype)]
        ctx.positions = []
        for given in gates:
            write, keep, new, show = torch.addmm(given, hidden[-1], weight.t()).float().chunk(4, -1)
            write, keep, new, show = write.sigmoid(), keep.sigmoid(), new.tanh(), show.sigmoid()
            before, cell = cell, keep * cell + write * new
            squashed = cell.tanh()
            hidden.append((show * squashed).to(weight.dtype))
            ctx.positions.append((write, keep, new, show, before, squashed))
        ctx.save_for_backward(weight, torch.stack(hidden[:-1]))
        return torch.stack(hidden[1:])

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        weight, earlier = ctx.saved_tensors
        to_hidden = to_cell = torch.zeros(earlier.shape[1:])
        to_gates = weight.new_empty(*earlier.shape[:2], len(weight))
        for index, (write, keep, new, show, before, squashed) in reversed(list(enumerate(ctx.positions))):
            to_hidden = to_hidden + gradients[0][index]
            to_cell = to_cell + to_hidden * show * (1 - squashed**2)
            parts = [
                to_cell * new * write * (1 - write),
                to_cell * before * keep * (1 - keep),
                to_cell * write * (1 - new**2),
                to_hidden * squashed * show * (1 - show),
            ]
            to_gates[index] = torch.cat(parts, -1)
            to_hidden, to_cell = (to_gates[index] @ weight).float(), to_cell * keep
        return to_gates, to_gates.flatten(0, 1).t() @ earlier.flatten(0, 1)
