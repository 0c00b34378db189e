from itertools import product

import pytest
import torch

from dynapro_allennlp.modules.branch import Encoded
from dynapro_allennlp.modules.value_head import ValueHead
from dynapro_allennlp.procedure.labels import IGNORED


@pytest.mark.parametrize("labels", list(product([IGNORED, 1, 2], repeat=3)))
@torch.no_grad()
def test_the_loss_sums_over_all_that_unlabelled_states_may_be(labels):
    torch.manual_seed(0)
    head, states = ValueHead(4, 1, 0), 9 * torch.randn(1, 3, 4)
    sets, values = (tensor[0] for tensor in head(states))
    expected = 0
    for path in product(*(range(3) if label == IGNORED else [label] for label in labels)):
        chance = values[0, path[0]]
        for step in (0, 1):
            arrival = sets[step] * values[step + 1, path[step + 1]]
            restated = arrival if IGNORED in labels[step : step + 2] else arrival / 2
            chance = chance * (1 - sets[step] + restated if path[step] == path[step + 1] else arrival)
        expected += chance
    loss = head.loss(Encoded(None, states, None), torch.tensor(labels)[None, :, None])
    assert (-loss).exp().item() == pytest.approx(float(expected), rel=1e-4)
