from copy import deepcopy

import torch

from dynapro_allennlp.framework.weight_average import RecoverableMovingAverage


def test_a_recovered_average_follows_the_live_weights():
    saved = deepcopy(RecoverableMovingAverage([("w", torch.tensor([2.0]))]).state_dict())
    weight = torch.tensor([4.0])
    average = RecoverableMovingAverage([("w", weight)], decay=0.5)
    average.load_state_dict(saved)
    average.apply()
    average.assign_average_value()
    assert weight.item() == 3
