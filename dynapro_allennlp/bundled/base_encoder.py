"""The encoder that the bundled model's adapters sit on. Its archive leaves these weights out."""

import sys
from collections.abc import Iterable

import torch
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from safetensors.torch import load_file

from dynapro_allennlp.errors import InputError

# Fixed here and not in the archive, so that no archive can choose what is downloaded.
NAME, REVISION = "deepset/roberta-base-squad2", "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4"
DOWNLOADED = "downloaded"  # The embedder's `weights` in such an archive's config.
_FILE = "model.safetensors"


def base_weights(names: Iterable[str]) -> dict[str, torch.Tensor]:
    """Those of a model's weights that are the encoder's own, by the model's names for them."""
    weights = load_file(_fetch())
    theirs = {name: name.replace("embedder.encoder.", "roberta.").replace(".base_layer.", ".") for name in names}
    return {name: weights[other] for name, other in theirs.items() if other in weights}


def _fetch() -> str:
    if isinstance(cached := try_to_load_from_cache(NAME, _FILE, revision=REVISION), str):
        return cached
    print(f"Downloading the encoder {NAME} (500 MB, by deepset, CC BY 4.0). This happens once.", file=sys.stderr)
    try:
        return hf_hub_download(NAME, _FILE, revision=REVISION)
    except OSError as error:
        raise InputError(
            f"the encoder {NAME} could not be downloaded from the Hugging Face hub ({type(error).__name__}); "
            "connect to the network once, or copy a hub cache that has it and point HF_HOME there."
        ) from None
