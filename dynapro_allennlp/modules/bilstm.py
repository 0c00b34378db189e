"""A bidirectional LSTM that padding cannot reach."""

import torch
from allennlp.modules import Seq2SeqEncoder
from overrides import overrides

from dynapro_allennlp.framework.wide_lstm import run_lstm


@Seq2SeqEncoder.register("bilstm")
class BiLstm(Seq2SeqEncoder):
    """Gives what AllenNLP's `lstm` does. That one packs its input, which rules out torch's fused CPU kernel.

    Here each sequence is reversed within its own length, so its padding comes last in both directions.
    """

    def __init__(self, input_dim: int, hidden_size: int) -> None:
        super().__init__()
        self.onward = torch.nn.LSTM(input_dim, hidden_size, batch_first=True)
        self.backward = torch.nn.LSTM(input_dim, hidden_size, batch_first=True)

    @overrides
    def get_input_dim(self) -> int:
        return self.onward.input_size

    @overrides
    def get_output_dim(self) -> int:
        return 2 * self.onward.hidden_size

    @overrides
    def is_bidirectional(self) -> bool:
        return True

    @overrides(check_signature=False)
    def forward(self, inputs: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        batch, length = mask.shape
        positions = torch.arange(length, device=mask.device)
        # (batch * length): where each position goes. Applied twice, it restores the order.
        reverse = torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions)
        reverse = (reverse + length * torch.arange(batch, device=mask.device)[:, None]).flatten()

        def reversed_(sequences: torch.Tensor) -> torch.Tensor:
            return sequences.flatten(0, 1).index_select(0, reverse).view(batch, length, -1)

        # (batch, length, 2 * hidden)
        return torch.cat([run_lstm(self.onward, inputs), reversed_(run_lstm(self.backward, reversed_(inputs)))], -1)
