"""Works out from labelled procedures which attributes they have, and whether each takes classes or spans."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from dynapro_allennlp.procedure.attribute import LOCATION, Attribute
from dynapro_allennlp.procedure.procedure import Procedure
from dynapro_allennlp.procedure.timeline import NOWHERE, UNKNOWN, Timeline
from dynapro_allennlp.procedure.words import Words

MAX_CLASSES = 20
_MOSTLY = 0.75


def values_of(timeline: Timeline) -> list[str]:
    """Its distinct values, other than nowhere and unknown."""
    return [value for value in dict.fromkeys(timeline.values) if value not in (NOWHERE, UNKNOWN)]


def count_values(procedures: Iterable[Procedure]) -> dict[str, Counter[str]]:
    """For each labelled attribute, how many timelines take each value. Letter case is that of a value's first use."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    spellings: dict[tuple[str, str], str] = {}
    for procedure in procedures:
        for timeline in procedure.labelled:
            name = timeline.attribute
            counts[name].update(
                {spellings.setdefault((name, value.lower()), value): 1 for value in values_of(timeline)}
            )
    return dict(counts)


def unmatched(procedure: Procedure, attributes: Sequence[str]) -> Iterator[tuple[Timeline, str]]:
    """The values of these attributes that are no span of the text."""
    words = Words(procedure.steps)
    for timeline in procedure.timelines:
        if timeline.attribute in attributes:
            yield from ((timeline, value) for value in values_of(timeline) if not words.find(value))


def takes_classes(name: str, counts: Counter[str], procedures: Sequence[Procedure]) -> bool:
    """Few values that recur are classes. Places that the text names stay spans, so that new ones can be found."""
    if not 0 < len(counts) <= MAX_CLASSES:
        return False
    recurring = sum(count for count in counts.values() if count > 1)
    absent = sum(1 for procedure in procedures for _ in unmatched(procedure, [name]))
    named = absent <= (1 - _MOSTLY) * counts.total()
    if name == LOCATION and named:
        return False
    return recurring > counts.total() / 2 or not named


def declare(name: str, classes: Iterable[str]) -> Attribute:
    question = "Where is {entity}?" if name == LOCATION else f"What is the {name} of {{entity}}?"
    return Attribute(name, question, tuple(sorted(classes)))
