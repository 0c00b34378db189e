"""Every score that applies to a set of predictions. Validation, `evaluate` and `dynapro score` all come here."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from dynapro_allennlp.errors import DataUnavailableError
from dynapro_allennlp.procedure import LOCATION
from dynapro_allennlp.procedure.dependencies import Dependency
from dynapro_allennlp.scoring.annotations import is_test_set, read_annotations
from dynapro_allennlp.scoring.attributes import attribute_scores, mean_scores
from dynapro_allennlp.scoring.dependencies import dependency_score
from dynapro_allennlp.scoring.document import document_score, score_paragraph
from dynapro_allennlp.scoring.events import event_scores
from dynapro_allennlp.scoring.pairing import Pair
from dynapro_allennlp.scoring.sentence import sentence_score

logger = logging.getLogger(__name__)


def score(pairs: Sequence[Pair], edges: Mapping[str, list[Dependency]] | None = None) -> dict[str, Any]:
    """Scores (predicted, gold) pairs. `edges` are annotated dependencies, to use in place of derived ones."""
    tracks_location = any(predicted.timelines_of(LOCATION) for predicted, _ in pairs)
    located = [(predicted, gold) for predicted, gold in pairs if tracks_location and gold.locations]
    test_set = bool(located) and is_test_set(gold.id for _, gold in located)
    if test_set and _keyed_by_scored_names(located):
        return {"sentence": sentence_score(located, read_annotations())}
    scores: dict[str, Any] = {}
    if located:
        scores["document"] = document_score([score_paragraph(*pair) for pair in located])
        if figures := dependency_score(located, edges):
            scores["derived_dependencies" if edges is None else "dependencies"] = figures
    if test_set:
        try:
            scores["sentence"] = sentence_score(located, read_annotations())
        except DataUnavailableError as error:
            logger.warning("There is no sentence-level score: %s", error)
    if attributes := attribute_scores(pairs):
        scores |= {"attributes": attributes, "mean": mean_scores(attributes), "events": event_scores(pairs)}
    return scores


def _keyed_by_scored_names(pairs: Sequence[Pair]) -> bool:
    """Five-column files, the only ones that state each step's own start, name lemmas and not the grids' entities."""
    five_columns = any(t.transitions[0].before is not None for predicted, _ in pairs for t in predicted.timelines)
    return five_columns and any(predicted.locations.keys() != gold.locations.keys() for predicted, gold in pairs)
