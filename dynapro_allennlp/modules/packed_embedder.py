"""An encoder that reads many inputs laid end to end, with no padding."""

from collections.abc import Callable, Sequence
from typing import Any, Optional

import torch
from allennlp.modules import TokenEmbedder
from overrides import overrides
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface

from dynapro_allennlp.errors import InputError
from dynapro_allennlp.modules.embedder import TransformerEmbedder

# Encoders whose only sense of order is an absolute position, and whose every layer attends to the whole input.
ARCHITECTURES = ("bert", "electra", "roberta", "xlm-roberta")


def _attend_within_inputs(
    module: torch.nn.Module,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: None,
    *,
    lengths: Sequence[int],
    dropout: float,
    scaling: float,
    **kwargs: Any,
) -> tuple[torch.Tensor, None]:
    # (1, heads, length, head dim) each
    inputs = zip(*(tensor.split(list(lengths), 2) for tensor in (query, key, value)), strict=True)
    attended = [
        scaled_dot_product_attention(q, k, v, dropout_p=dropout, scale=scaling).transpose(1, 2) for q, k, v in inputs
    ]
    # (1, tokens, heads, head dim)
    return torch.cat(attended, 1), None


AttentionInterface.register("dynapro_packed", _attend_within_inputs)


@TokenEmbedder.register("packed_transformer_encoder")
class PackedTransformerEmbedder(TransformerEmbedder):
    """Attention runs on each input alone, at its own length, so batch-mates cannot affect even its rounding.

    With `lora_rank`, only adapters of that rank on every linear layer are trained.
    """

    def __init__(self, lora_rank: Optional[int] = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        config = self.encoder.config
        if config.model_type not in ARCHITECTURES:
            raise InputError(f"the encoder is a {config.model_type!r}; choose one of {', '.join(ARCHITECTURES)}.")
        self.encoder.set_attn_implementation("dynapro_packed")
        self.encoder.embeddings.requires_grad_(False)
        self._first_position = getattr(self.encoder.embeddings, "padding_idx", -1) + 1
        self._merge: Callable[[], object] | None = None
        if lora_rank:
            from peft import LoraConfig, LoraModel  # Slow to import.

            settings = LoraConfig(
                r=lora_rank, lora_alpha=2 * lora_rank, target_modules=["query", "key", "value", "dense"]
            )
            self._merge = LoraModel(self.encoder, settings, "default").merge_and_unload
            for module in self.encoder.modules():
                if hasattr(module, "cast_input_dtype_enabled"):
                    module.cast_input_dtype_enabled = False  # Or every bf16 input is copied to fp32 and back.

    def merge_adapters(self) -> None:
        """For prediction: the encoder then costs what it would with none, but its weights no longer fit an archive."""
        if self._merge:
            self._merge()
            self._merge = None

    @overrides(check_signature=False)
    def forward(self, token_ids: torch.Tensor, type_ids: torch.Tensor, lengths: Sequence[int]) -> torch.Tensor:
        positions = torch.cat([torch.arange(length) for length in lengths]).to(token_ids.device) + self._first_position
        hidden = self.encoder(
            input_ids=token_ids[None],
            token_type_ids=type_ids[None] * self._has_types,
            position_ids=positions[None],
            lengths=lengths,
        ).last_hidden_state
        # (tokens, dim)
        return hidden[0]
