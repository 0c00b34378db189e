"""What all our models share: attributes, metrics, and loading from an archive."""

from os import PathLike
from pathlib import Path
from typing import Any, Dict, List, Optional, Union

import torch
from allennlp.common import Params
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.training.metrics import Metric
from overrides import overrides

from dynapro_allennlp.bundled.base_encoder import DOWNLOADED, base_weights
from dynapro_allennlp.errors import InputError, quote
from dynapro_allennlp.framework.archive import read_weights
from dynapro_allennlp.metrics.procedure_metric import Outcome
from dynapro_allennlp.procedure import Procedure
from dynapro_allennlp.procedure.labels import Labels


class ProcedureModel(Model):
    """Outside training, `forward` returns the tracked procedures under `procedures`."""

    default_predictor = "dynapro"

    def __init__(
        self, vocab: Vocabulary, attributes: List[Dict[str, Any]], metrics: List[Metric], **kwargs: Any
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.labels = Labels(attributes)
        self._metrics: list[Any] = metrics

    @property
    def finds_entities(self) -> bool:
        return False

    def prepare_for_prediction(self, precision: str) -> str:
        """A model's chance to trade the means of training for speed. Gives the precision that it then has."""
        if precision not in ("auto", "fp32"):
            raise InputError(f"the precision is {quote(precision)} and this model predicts only in fp32; leave it out.")
        return "fp32"

    def _report(self, outcomes: list[Outcome]) -> list[Procedure]:
        """Only labelled procedures count, so that prediction keeps nothing."""
        for metric in self._metrics:
            metric([outcome for outcome in outcomes if outcome.gold.timelines])
        return [outcome.predicted for outcome in outcomes]

    @overrides(check_signature=False)
    def make_output_human_readable(self, output_dict: Dict[str, Any]) -> Dict[str, Any]:
        return {"procedures": output_dict["procedures"]}

    @overrides
    def get_metrics(self, reset: bool = False) -> Dict[str, float]:
        return {name: value for metric in self._metrics for name, value in metric.get_metric(reset).items()}

    @classmethod
    @overrides
    def _load(
        cls,
        config: Params,
        serialization_dir: Union[str, PathLike],
        weights_file: Optional[Union[str, PathLike]] = None,
        cuda_device: int = -1,
    ) -> Model:
        """As AllenNLP's, but it unpickles nothing and does not fetch the pretrained weights that it would replace."""
        params = config["model"]
        adapters_only = params["embedder"].get("weights", None) == DOWNLOADED
        params["embedder"]["weights"] = "archived"
        params.pop("start_from", None)
        model = Model.from_params(params, vocab=Vocabulary.empty(), serialization_dir=str(serialization_dir))
        # With `assign`, which AllenNLP's method lacks, the weights are never in memory twice.
        weights = read_weights(weights_file or Path(serialization_dir, "best.th"))
        if adapters_only:
            weights = base_weights(model.state_dict()) | {name: tensor.float() for name, tensor in weights.items()}
        torch.nn.Module.load_state_dict(model, weights, assign=True)
        return model.cuda(cuda_device) if cuda_device >= 0 else model
