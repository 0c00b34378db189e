"""The action-dependency score of Dalvi Mishra et al. (2019), with an alignment of our own."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from dynapro_allennlp.procedure import Entity
from dynapro_allennlp.procedure.dependencies import Dependency, dependencies
from dynapro_allennlp.procedure.words import phrase_stems
from dynapro_allennlp.scoring.document import normal_location
from dynapro_allennlp.scoring.pairing import Pair
from dynapro_allennlp.scoring.tally import f1_of, rounded

_ELEMENTS = len(Dependency._fields)


def dependency_score(pairs: Sequence[Pair], annotated: Mapping[str, list[Dependency]] | None) -> dict[str, float]:
    """Against `annotated` edges by paragraph or, with none, those derived from the gold. Mentions need the text."""
    paragraphs = []
    for predicted, gold in pairs:
        steps = gold.steps if any(gold.steps) else predicted.steps
        if annotated is not None and gold.id not in annotated:
            raise gold.error("is not in the file of dependencies; export the sheet of its split")
        if not any(steps):
            if annotated is None:
                return {}
            raise gold.error("has no text, which dependencies need; give gold that has its steps")
        labelled = gold.locations
        timelines = tuple(timeline for timeline in predicted.timelines if timeline.entity in labelled)
        ours = dependencies(replace(predicted, steps=steps, timelines=timelines))
        theirs = dependencies(replace(gold, steps=steps)) if annotated is None else annotated[gold.id]
        paragraphs.append(_paragraph(ours, theirs))
    return rounded(*map(fmean, zip(*paragraphs, strict=True)))


def _paragraph(predicted: list[Dependency], gold: list[Dependency]) -> tuple[float, float, float]:
    """An edge is aligned with the most alike gold edge, not yet taken, that has its enabling step and its entity."""
    free = defaultdict(list)
    for edge in gold:
        free[edge.step].append(edge)
    credit = 0.0
    for edge in predicted:
        names = _names(edge)
        if candidates := [other for other in free[edge.step] if names & _names(other)]:
            partner = max(candidates, key=lambda other: (other.entity == edge.entity, _right_elements(edge, other)))
            free[edge.step].remove(partner)
            credit += _right_elements(edge, partner) / _ELEMENTS
    precision, recall = (credit / len(edges) if edges else 1.0 for edges in (predicted, gold))
    return precision, recall, f1_of(precision, recall)


def _names(edge: Dependency) -> set[tuple[str, ...]]:
    return set(map(phrase_stems, Entity(edge.entity).aliases))


def _right_elements(ours: Dependency, theirs: Dependency) -> int:
    places = (
        normal_location(a) == normal_location(b) for a, b in ((ours.before, theirs.before), (ours.after, theirs.after))
    )
    return 2 + (ours.enables == theirs.enables) + (ours.change == theirs.change) + sum(places)
