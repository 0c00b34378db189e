"""What dynapro_fast's prediction is timed against."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from allennlp.common import Params
from allennlp.data import DatasetReader, Vocabulary
from allennlp.models import Model
from transformers import AutoConfig, AutoModel

from dynapro_allennlp.framework.batching import padded, similar_lengths
from dynapro_allennlp.framework.precision import set_precision
from dynapro_allennlp.predictors.procedure_predictor import ProcedurePredictor

ROBERTA_LARGE = {"hidden_size": 1024, "num_hidden_layers": 24, "num_attention_heads": 16, "intermediate_size": 4096}


def paper_predictor() -> ProcedurePredictor:
    """With untrained heads, which cost what trained ones do."""
    params = Params.from_file("training_configs/dynapro_propara.jsonnet")
    model: Any = Model.from_params(params["model"], vocab=Vocabulary.empty())
    return ProcedurePredictor(model, DatasetReader.from_params(params["validation_dataset_reader"]))


def bare_encoder(config: Any, precision: str, inputs: Sequence[np.ndarray], **changes: int) -> Callable[[], None]:
    """A job that runs the stock encoder, with random weights, on ready token ids in length-sorted batches."""
    encoder = AutoModel.from_config(AutoConfig.for_model(**config.to_dict() | changes), dtype=torch.float32).eval()
    encoder.pooler = None
    set_precision(encoder, precision)
    groups = similar_lengths([len(ids) for ids in inputs], 1024)
    batches = [torch.from_numpy(padded([inputs[index] for index in group], -1)) for group in groups]

    def job() -> None:
        for batch in batches:
            encoder(input_ids=batch.clamp(min=0), attention_mask=batch >= 0)

    return job
