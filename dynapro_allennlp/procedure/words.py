"""The words of a procedure, and where a phrase stands among them."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
import regex

from dynapro_allennlp.procedure.timeline import State

# Markdown's marks of emphasis and code belong to no word.
MARKS = r"[*`]+|\b_+|(?<!_)_++\b"
_WORD = regex.compile(rf"(?:{MARKS})(*SKIP)(*FAIL)|\w*[^\W_]|[^\w\s]")
ARTICLES = {"a", "an", "the"}


@cache
def _stemmer(name: str) -> Any:
    from nltk import stem  # Takes over a second, which a refusal should not wait for.

    return stem.PorterStemmer() if name == "porter" else stem.SnowballStemmer("english")


@lru_cache(maxsize=1 << 16)
def stem(word: str, stemmer: str = "porter") -> str:
    """ProPara's document-level script uses `porter`, as all our matching does, and its sentence-level `snowball`."""
    return _stemmer(stemmer).stem(word)


class Span(NamedTuple):
    """The first and last word, inclusive."""

    first: int
    last: int


@lru_cache(maxsize=1 << 12)
def phrase_stems(phrase: str) -> tuple[str, ...]:
    """Equal for phrases that differ only in case, inflection or a leading article."""
    words = _WORD.findall(phrase.lower())
    if len(words) > 1 and words[0] in ARTICLES:
        del words[0]
    return tuple(map(stem, words))


class Words:
    """Words and punctuation marks in reading order. Word i is `steps[step[i]][start[i]:end[i]]`."""

    def __init__(self, steps: Sequence[str]) -> None:
        self.steps = steps
        found = [(index, match) for index, step in enumerate(steps) for match in _WORD.finditer(step)]
        self.step = [index for index, _ in found]
        self.start = [match.start() for _, match in found]
        self.end = [match.end() for _, match in found]
        self.stems = tuple(stem(match[0].lower()) for _, match in found)
        self.positions: dict[str, list[int]] = {}
        for position, word in enumerate(self.stems):
            self.positions.setdefault(word, []).append(position)

    def __len__(self) -> int:
        return len(self.stems)

    def find(self, phrase: str) -> list[Span]:
        """Every place where the phrase stands, by stem and within one step."""
        stems = phrase_stems(phrase)
        return [
            Span(first, first + len(stems) - 1)
            for first in (self.positions.get(stems[0], ()) if stems else ())
            if self.stems[first : first + len(stems)] == stems and self.step[first] == self.step[first + len(stems) - 1]
        ]

    def spans(self, max_words: int) -> np.ndarray:
        """(first, last) of every run of up to `max_words` in one step that starts and ends with a real word."""
        step, real = np.array(self.step), np.array([word[0].isalnum() for word in self.stems], dtype=bool)
        first, extra = np.divmod(np.arange(len(self) * max_words), max_words)
        pairs = np.stack([first, first + extra], 1)[first + extra < len(self)]
        return pairs[real[pairs].all(1) & (step[pairs[:, 0]] == step[pairs[:, 1]])]

    def text(self, span: Span) -> str:
        return self.steps[self.step[span.first]][self.start[span.first] : self.end[span.last]]

    def state(self, span: Span, confidence: float) -> State:
        return State(
            self.text(span), self.step[span.first] + 1, self.start[span.first], self.end[span.last], confidence
        )
