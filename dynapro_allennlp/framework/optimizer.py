"""AdamW with torch's fused kernel, which AllenNLP's own registration cannot ask for."""

from typing import Any, Dict, List, Optional, Tuple

import torch
from allennlp.training.optimizers import Optimizer, make_parameter_groups


@Optimizer.register("fused_adamw")
class FusedAdamW(Optimizer, torch.optim.AdamW):
    def __init__(
        self,
        model_parameters: List[Tuple[str, torch.nn.Parameter]],
        lr: float,
        weight_decay: float = 0.01,
        parameter_groups: Optional[List[Tuple[List[str], Dict[str, Any]]]] = None,
    ) -> None:
        groups = make_parameter_groups(model_parameters, parameter_groups)
        torch.optim.AdamW.__init__(self, groups, lr=lr, weight_decay=weight_decay, fused=True)
