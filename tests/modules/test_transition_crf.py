from itertools import product

import pytest
import torch

from dynapro_allennlp.modules.transition_crf import TransitionCrf, TransitionScores
from dynapro_allennlp.procedure.labels import IGNORED

STEPS = 4


def consistent_timelines(crf, start, steps):
    """By brute force: the score of each consistent (present at the start, kinds)."""
    scores = {}
    for present, kinds in product((0, 1), product(range(4), repeat=len(steps))):
        phase, score = present, start[present]
        for step, kind in zip(steps, kinds, strict=True):
            if kind and (kind == 1) != (phase in (0, 5)):
                break
            score = score + step[kind] + (3 * crf.change_priors[phase, kind - 1] if kind else 0)
            phase = [phase, 3, 2 if phase < 3 else 4, 5][kind]
        else:
            scores[present, kinds] = score + 3 * crf.end_priors[phase]
    return scores


@pytest.mark.parametrize(("seed", "length"), list(product(range(3), (1, 3, STEPS))))
@torch.no_grad()
def test_it_agrees_with_enumeration(seed, length):
    torch.manual_seed(seed)
    crf = TransitionCrf(2, 0)
    crf.change_priors.normal_(std=0.3)
    crf.end_priors.normal_(std=0.3)
    scores = TransitionScores(torch.randn(1, 2), 2 * torch.randn(1, STEPS, 4))
    mask = torch.arange(STEPS)[None] < length
    every = consistent_timelines(crf, scores.start[0], scores.steps[0, :length])
    chances = dict(zip(every, torch.stack(list(every.values())).softmax(0).tolist(), strict=True))

    present, kinds = crf.best(scores, mask)
    assert (present.item(), tuple(kinds[0, :length].tolist())) == max(chances, key=chances.get)

    marginals = crf.marginals(scores, mask)
    for step, kind in product(range(length), range(4)):
        expected = sum(chance for (_, kinds), chance in chances.items() if kinds[step] == kind)
        assert marginals.steps[0, step, kind].item() == pytest.approx(expected, abs=1e-5)

    labels = torch.tensor([[2] + [IGNORED] * (STEPS - 1)])
    expected = sum(chance for (_, kinds), chance in chances.items() if kinds[0] == 2)
    exists = torch.full((1, STEPS + 1), IGNORED)
    assert (-crf.loss(scores, mask, exists, labels)).exp().item() == pytest.approx(expected, rel=1e-4)

    exists[0, 1], labels[0, 0] = 0, IGNORED
    expected = sum(chance for (present, kinds), chance in chances.items() if kinds[0] == (3 if present else 0))
    assert (-crf.loss(scores, mask, exists, labels)).exp().item() == pytest.approx(expected, rel=1e-4)
