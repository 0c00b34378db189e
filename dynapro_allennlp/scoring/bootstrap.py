"""How much a document score owes to the choice of paragraphs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dynapro_allennlp.scoring.document import ParagraphScore, document_score, score_paragraph
from dynapro_allennlp.scoring.pairing import Pair
from dynapro_allennlp.scoring.tally import DIGITS, f1_of

RESAMPLES = 10_000


def bootstrap(pairs: Sequence[Pair], others: Sequence[Pair] | None = None) -> dict[str, Any]:
    """The interval of the document F1 and, given other predictions for the same gold, of the gain over them."""
    ours = resampled_f1(pairs)
    result: dict[str, Any] = {"f1_interval": interval(ours)}
    if others is not None:
        gains = ours - resampled_f1(others)
        first, second = (document_score(_paragraphs(side))["f1"] for side in (pairs, others))
        result |= {"other_f1": second, "gain": round(first - second, DIGITS), "gain_interval": interval(gains)}
    return result


def _paragraphs(pairs: Sequence[Pair]) -> list[ParagraphScore]:
    return [score_paragraph(*pair) for pair in pairs if pair[1].locations]


def resampled_f1(pairs: Sequence[Pair]) -> np.ndarray:
    """Document F1 on resamples of the paragraphs. Predictions for the same gold get the same resamples."""
    # (paragraphs, precision and recall)
    scores = np.array(_paragraphs(pairs)).mean(1)
    random = np.random.default_rng(0)
    return np.array([f1_of(*random.choice(scores, len(scores)).mean(0)) for _ in range(RESAMPLES)])


def interval(samples: np.ndarray) -> list[float]:
    """The central 95%."""
    return [round(float(bound), 4) for bound in np.quantile(samples, [0.025, 0.975])]
