"""What `dynapro_fast` reads: passages for the encoder, and rows, each one entity in one passage, for the heads."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dynapro_allennlp.dataset_readers.windows import Window
from dynapro_allennlp.procedure import Procedure
from dynapro_allennlp.procedure.words import ARTICLES, Words

MAX_PLACE_WORDS = 4
UNKNOWN_PLACE = 0


@dataclass(frozen=True, eq=False)
class Passage:
    """The text of one window. Positions and steps count from its start."""

    window: Window
    words: range  # Among the procedure's.
    token_ids: np.ndarray
    type_ids: np.ndarray
    mask_id: int
    first_tokens: np.ndarray  # (words,)
    last_tokens: np.ndarray  # (words,)
    word_steps: np.ndarray  # (words,)
    # (words, MAX_PLACE_WORDS): for the span of each start and width, a number from 1 that it shares with all spans
    # of the same stems. 0 where the span cannot be a place.
    places: np.ndarray


class Row(NamedTuple):
    entity: int
    passage: Passage
    mentions: np.ndarray  # (words,)
    labels: np.ndarray | None  # (steps + 1, attributes, 3), as row_labels.py makes them


class Reading(NamedTuple):
    """One procedure, ready for the model."""

    procedure: Procedure
    words: Words
    passages: list[Passage]
    rows: list[Row]
    names: np.ndarray | None  # If known, (words, MAX_PLACE_WORDS): whether a span names an entity that changes.


def place_codes(words: Words) -> np.ndarray:
    """(words, width): equal for spans with equal stems, and 0 for those that cannot be a place."""
    numbers = {stem: number for number, stem in enumerate(words.positions, 1)}
    stems = np.array([numbers[stem] for stem in words.stems])
    runs = [stems]
    for extra in range(1, MAX_PLACE_WORDS):
        longer = runs[-1] * (len(numbers) + 1) + np.roll(stems, -extra)
        runs.append(np.unique(longer, return_inverse=True)[1] + runs[-1].max() + 1)
    first, last = words.spans(MAX_PLACE_WORDS).T
    codes = np.zeros((len(words), MAX_PLACE_WORDS), dtype=np.int64)
    codes[first, last - first] = np.stack(runs, 1)[first, last - first]
    codes[[word for article in ARTICLES for word in words.positions.get(article, ())]] = 0
    return codes
