"""ProPara's document-level score: inputs, outputs, conversions and moves. docs/scoring.md has the rules."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from statistics import fmean
from typing import Any, TypeVar

from dynapro_allennlp.procedure import NOWHERE, UNKNOWN, Entity, Procedure
from dynapro_allennlp.procedure.summary import Conversion, Move, summarize
from dynapro_allennlp.procedure.words import stem
from dynapro_allennlp.scoring.pairing import check_entities
from dynapro_allennlp.scoring.tally import with_f1

LISTS = ("inputs", "outputs", "conversions", "moves")
_SPELLINGS = {NOWHERE: "null", UNKNOWN: "unk"}
_DETERMINERS = ("a ", "an ", "the ", "your ", "his ", "their ", "my ", "another ", "other ", "this ", "that ")

Item = TypeVar("Item")
# Precision and recall for each of the four lists.
ParagraphScore = tuple[tuple[float, float], ...]


def score_paragraph(predicted: Procedure, gold: Procedure) -> ParagraphScore:
    check_entities(predicted, gold)
    truth, found = gold.locations, predicted.locations
    ours, theirs = summarize(found[entity] for entity in truth), summarize(truth.values())
    return (
        _score_list(ours.inputs, theirs.inputs, lambda a, b: _entities([a], [b])),
        _score_list(ours.outputs, theirs.outputs, lambda a, b: _entities([a], [b])),
        _score_list(ours.conversions, theirs.conversions, _conversion),
        _score_list(ours.moves, theirs.moves, _move),
    )


def document_score(paragraphs: Sequence[ParagraphScore]) -> dict[str, Any]:
    # The official script rounds each list to three decimals before it averages them.
    lists = [
        [round(sum(paragraph[index][side] for paragraph in paragraphs) / len(paragraphs), 3) for side in (0, 1)]
        for index in range(len(LISTS))
    ]
    overall: dict[str, Any] = with_f1(*(fmean(figures[side] for figures in lists) for side in (0, 1)))
    return overall | {name: with_f1(*figures) for name, figures in zip(LISTS, lists, strict=True)}


def _score_list(
    predicted: list[Item], gold: list[Item], similarity: Callable[[Item, Item], float]
) -> tuple[float, float]:
    if not predicted or not gold:
        return float(not predicted), float(not gold)
    table = [[similarity(ours, theirs) for theirs in gold] for ours in predicted]
    precise = sum(map(max, table))
    # The official script reuses precision's sum when the lists are equally long.
    recalled = precise if len(predicted) == len(gold) else sum(map(max, zip(*table, strict=True)))
    return precise / len(predicted), recalled / len(gold)


def _move(ours: Move, theirs: Move) -> float:
    if ours.step != theirs.step:
        return 0.0
    places = _locations([ours.before], [theirs.before]) + _locations([ours.after], [theirs.after])
    return (_entities([ours.entity], [theirs.entity]) + places) / 3


def _conversion(ours: Conversion, theirs: Conversion) -> float:
    if ours.step != theirs.step:
        return 0.0
    entities = _entities(ours.destroyed, theirs.destroyed) + _entities(ours.created, theirs.created)
    return (entities + _locations(ours.locations, theirs.locations)) / 3


def _entities(ours: Iterable[str], theirs: Iterable[str]) -> float:
    first, second = (
        " AND ".join(" OR ".join(Entity(name).aliases) for name in sorted(names)) for names in (ours, theirs)
    )
    return _overlap(first, second, str)


def _locations(ours: Iterable[str], theirs: Iterable[str]) -> float:
    first, second = (
        " AND ".join(sorted({_SPELLINGS.get(place, place) for place in places})) for places in (ours, theirs)
    )
    return _overlap(first, second, normal_location)


@lru_cache(maxsize=1 << 12)
def normal_location(location: str) -> str:
    location = location.lower()
    if location.startswith(_DETERMINERS):
        location = location.split(" ", 1)[1]
    return stem(location).strip()


def _overlap(ours: str, theirs: str, normalise: Callable[[str], str]) -> float:
    """Each string is a conjunction of alternatives. Counts the pairs of conjuncts that share one."""
    if ours == theirs:
        return 1.0
    first, second = (
        [set(map(normalise, conjunct.split(" OR "))) for conjunct in text.split(" AND ")] for text in (ours, theirs)
    )
    shared = sum(not a.isdisjoint(b) for a in first for b in second)
    rest = len(first) + len(second) - shared
    return shared / rest if rest else 1.0  # The official script divides by zero here.
