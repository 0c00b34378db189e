"""Every score that applies to a set of predictions. Validation, `evaluate` and `dynapro score` all come here."""

import logging
from collections.abc import Sequence
from typing import Any

from dynapro_allennlp.errors import DataUnavailableError
from dynapro_allennlp.scoring.annotations import is_test_set, read_annotations
from dynapro_allennlp.scoring.document import document_score, score_paragraph
from dynapro_allennlp.scoring.pairing import Pair
from dynapro_allennlp.scoring.sentence import sentence_score

logger = logging.getLogger(__name__)


def score(pairs: Sequence[Pair]) -> dict[str, Any]:
    """Scores the locations of (predicted, gold) pairs. Gold with no complete location timeline has no score."""
    pairs = [(predicted, gold) for predicted, gold in pairs if gold.locations]
    if not pairs:
        return {}
    test_set = is_test_set(gold.id for _, gold in pairs)
    scores = {}
    if not (test_set and _keyed_by_scored_names(pairs)):
        scores["document"] = document_score([score_paragraph(*pair) for pair in pairs])
    if test_set:
        try:
            scores["sentence"] = sentence_score(pairs, read_annotations())
        except DataUnavailableError as error:
            if not scores:
                raise
            logger.warning("There is no sentence-level score: %s", error)
    return scores


def _keyed_by_scored_names(pairs: Sequence[Pair]) -> bool:
    """Five-column files, the only ones that state each step's own start, name lemmas and not the grids' entities."""
    five_columns = any(t.transitions[0].before is not None for predicted, _ in pairs for t in predicted.timelines)
    return five_columns and any(predicted.locations.keys() != gold.locations.keys() for predicted, gold in pairs)
