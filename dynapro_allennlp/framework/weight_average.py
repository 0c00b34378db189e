"""An average of the weights that survives `--recover`."""

from typing import Any, Dict

from allennlp.training.moving_average import ExponentialMovingAverage, MovingAverage
from overrides import overrides


@MovingAverage.register("recoverable_exponential")
class RecoverableMovingAverage(ExponentialMovingAverage):
    """AllenNLP's restores its list of parameters too, and then averages those copies in place of the model."""

    @overrides
    def state_dict(self) -> Dict[str, Any]:
        return {"shadows": self._shadows}

    @overrides
    def load_state_dict(self, state_dict: Dict[str, Any]) -> None:
        for name, shadow in self._shadows.items():
            shadow.copy_(state_dict["shadows"][name])
