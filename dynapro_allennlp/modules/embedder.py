"""Equation 2's R = BERT(X): a thin embedder over any transformers encoder."""

import json
import re
from typing import Any, Dict, Optional

import torch
from allennlp.modules import TokenEmbedder
from overrides import overrides
from transformers import AutoConfig, AutoModel
from transformers.initialization import no_init_weights

from dynapro_allennlp.framework.encoder_files import fetching, kept_text

_NAMES_CODE = re.compile("auto_map|implementation")  # Settings by which an archive could ask for code from the hub.


@TokenEmbedder.register("transformer_encoder")
class TransformerEmbedder(TokenEmbedder):
    """`model_name` is a hub name, a folder, or an archive whose encoder's config to take.

    `weights` is `pretrained`, `random`, or `archived`, which leaves them unset for an archive to fill.
    `config` overrides settings of the encoder's own config.
    """

    def __init__(
        self,
        model_name: str,
        weights: str = "pretrained",
        config: Optional[Dict[str, Any]] = None,
        serialization_dir: Optional[str] = None,
    ) -> None:
        super().__init__()
        with fetching(model_name):
            kept = kept_text(
                serialization_dir,
                "config.json",
                model_name,
                lambda: AutoConfig.from_pretrained(model_name).to_json_string(False),
            )
            given = json.loads(kept) | (config or {})
            settings = AutoConfig.for_model(
                **{key: value for key, value in given.items() if not _NAMES_CODE.search(key)}
            )
            if weights == "random":
                self.encoder = AutoModel.from_config(settings, dtype=torch.float32)
            elif weights == "archived":
                with no_init_weights():
                    self.encoder = AutoModel.from_config(settings, dtype=torch.float32)
            else:
                self.encoder = AutoModel.from_pretrained(model_name, config=settings, dtype=torch.float32)
        if hasattr(self.encoder, "pooler"):
            self.encoder.pooler = None  # Never used, and a weight with no gradient breaks distributed training.
        self._has_types = getattr(settings, "type_vocab_size", 0) > 1

    @overrides
    def get_output_dim(self) -> int:
        return self.encoder.config.hidden_size

    @overrides(check_signature=False)
    def forward(self, token_ids: torch.Tensor, type_ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        types = {"token_type_ids": type_ids} if self._has_types else {}
        # (batch, tokens, dim)
        return self.encoder(input_ids=token_ids, attention_mask=mask, **types).last_hidden_state
