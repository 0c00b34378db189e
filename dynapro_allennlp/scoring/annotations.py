"""The sentence-level gold: each crowd worker's events for ProPara's test paragraphs."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice, product
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from dynapro_allennlp.formats.lines import read_lines
from dynapro_allennlp.formats.public_data import ANNOTATIONS, PROPARA, SCORED_NAMES

_TEST_IDS_SHA256 = "8ea07954b9ee2106b1487f2d7bf58d85a46e39235c3906df1a18594dc52ec0bc"
# Names that the official script maps by table, being too far from their lemmatised forms.
_RENAMED = {
    "alternating current": "alternate current",
    "fixed nitrogen": "nitrogen",
    "living things": "live thing",
    "red giant star": "star",
    "refrigerent liquid": "liquid",
    "remains of living things": "remains of live thing",
    "retina's rods and cones": "retina 's rod and cone",
}


class Event(NamedTuple):
    step: int
    name: str
    type: str
    before: str
    after: str


# For each paragraph id, one list of events for each annotator.
Annotations = dict[str, list[list[Event]]]


def is_test_set(ids: Iterable[str]) -> bool:
    return hashlib.sha256(" ".join(sorted(ids)).encode()).hexdigest() == _TEST_IDS_SHA256


def read_annotations() -> Annotations:
    scored: dict[str, dict[str, None]] = defaultdict(dict)
    for line in read_lines(PROPARA.fetch(SCORED_NAMES)):
        paragraph, _, name, *_ = line.text.split("\t")
        scored[paragraph][name] = None
    annotations: Annotations = defaultdict(list)
    paragraph = ""
    events: list[Event] = []
    for line in islice(read_lines(PROPARA.fetch(ANNOTATIONS)), 1, None):
        if not line.text.strip():  # The end of one annotator's block.
            if paragraph in scored:
                annotations[paragraph].append(events)
            events = []
            continue
        identifier, step, _, participants, kind, before, after, *_ = line.text.split("\t")
        if step == "?":
            continue
        paragraph = identifier
        if paragraph in scored:
            names = _scored_names(_split(participants.lower()), list(scored[paragraph]))
            combinations = product(names, _split(before), _split(after))
            events += [Event(int(step), name, kind, source, target) for name, source, target in combinations]
    return dict(annotations)


def _split(cell: str) -> list[str]:
    return [part.strip() for part in cell.split(";")]


def _scored_names(aliases: list[str], scored: list[str]) -> list[str]:
    names = []
    matched_by_distance = False
    for alias in aliases:
        if alias in scored:
            names.append(alias)
        elif near := [name for name in scored if Levenshtein.distance(alias, name) <= 2]:
            names += near
            matched_by_distance = True
        elif alias in _RENAMED and not matched_by_distance:
            names.append(_RENAMED[alias])
    return names
