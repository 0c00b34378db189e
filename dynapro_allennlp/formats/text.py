"""Prose, lists and Markdown to the steps that a person would count."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, islice
from typing import NamedTuple

from yasbd import BoundaryDetector

from dynapro_allennlp.errors import InputError
from dynapro_allennlp.formats.layout import HEADING, PARAGRAPH, Block, blocks
from dynapro_allennlp.procedure.procedure import LIMITS

_SUPPLIES = re.compile(
    r"\W*(?:(?:ingredients|materials|equipment|tools|supplies|reagents|parts|and|list|needed|required)\W*)+"
    r"(?:\([^)]*\)\W*)?|\W*(?:(?:what|things) )?you(?:'ll|\u2019ll| will)? need\W*",
    re.IGNORECASE,
)
_METHOD = re.compile(r"\W*(?:method|directions|instructions|steps|procedure|preparation|protocol)\W*", re.IGNORECASE)
_TOKEN = re.compile(r"[^\s>]\S*|(?<![\r\n])>\S*")  # Not the mark that starts each line of a quotation.
_AFTER_FULL_STOP = re.compile(r"(?<![\d.] )(?<![\w.])([a-z]+[.!?] )([a-z])")  # But not after a unit: "2 tbsp. salt".
_SHORT_HEADING, _LONGEST_WORD = 60, 40
_WORDS_AT_ONCE, _CONTEXT_WORDS = 300, 50


class Steps(NamedTuple):
    """Verbatim slices of a text. `others` are its headings and lists of supplies."""

    steps: tuple[str, ...]
    offsets: tuple[int, ...]
    others: tuple[str, ...]


def split_steps(text: str) -> Steps:
    """A list item is one step, and so is each sentence of a paragraph."""
    if len(text) > LIMITS["characters"]:
        raise _over("characters")
    found = blocks(text)
    aside = list(_set_aside(text, found))
    if all(aside):
        aside = [False] * len(found)
    every = (span for block, skip in zip(found, aside, strict=True) if not skip for span in _steps(text, block))
    if len(spans := list(islice(every, LIMITS["steps"] + 1))) > LIMITS["steps"]:
        raise _over("steps")
    return Steps(
        tuple(text[start:end] for start, end in spans),
        tuple(start for start, _ in spans),
        tuple(text[block.start : block.end] for block, skip in zip(found, aside, strict=True) if skip),
    )


def _over(unit: str) -> InputError:
    return InputError(f"the text has over {LIMITS[unit]:,} {unit}, which is the limit; split it.")


def _set_aside(text: str, found: list[Block]) -> Iterator[bool]:
    """A list of supplies runs from its heading to the next blank line, heading, sentence or other kind of block."""
    supplies, kind = False, None
    for block in found:
        words = text[block.start : block.end]
        title = words if len(words) <= _SHORT_HEADING and block.kind in (HEADING, PARAGRAPH) else ""
        if block.kind == HEADING or _SUPPLIES.fullmatch(title) or _METHOD.fullmatch(title):
            subheading = supplies and words.lstrip("*_").lower().startswith("for ")
            supplies, kind = subheading or bool(_SUPPLIES.fullmatch(title)), None
            yield True
            continue
        sentence = block.kind == PARAGRAPH and words.endswith(".")
        supplies = supplies and not sentence and (kind is None or (block.kind == kind and not block.after_gap))
        kind = block.kind
        yield supplies


@cache
def _detector() -> BoundaryDetector:
    return BoundaryDetector(lang="en")  # Not sentencex, which breaks at "approx." and "tbsp.".


def _steps(text: str, block: Block) -> Iterator[tuple[int, int]]:
    if block.kind != PARAGRAPH:
        yield block.start, block.end
        return
    words = list(_TOKEN.finditer(text, block.start, block.end))
    first = 0
    for last in _last_words([word[0] for word in words]):
        yield words[first].start(), words[last].end()
        first = last + 1


def _last_words(words: list[str]) -> Iterator[int]:
    """Of each sentence. The detector's time can be quadratic, so it sees short words, a few hundred at a time."""
    lower_case = " ".join(words).islower()
    for own in range(0, len(words), _WORDS_AT_ONCE):
        first = max(own - _CONTEXT_WORDS, 0)
        tails = [word[-_LONGEST_WORD:] for word in words[first : own + _WORDS_AT_ONCE + _CONTEXT_WORDS]]
        line = " ".join(tails)  # So that wrapping cannot affect where sentences end.
        if lower_case:  # The detector takes a small letter to mean that the sentence goes on.
            line = _AFTER_FULL_STOP.sub(lambda match: match[1] + match[2].upper(), line)
        ends = set(_detector().detect(line))
        for index, position in enumerate(accumulate(len(tail) + 1 for tail in tails), first):
            if own <= index < own + _WORDS_AT_ONCE and (ends & {position - 1, position} or index == len(words) - 1):
                yield index
