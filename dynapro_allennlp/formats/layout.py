"""The blocks of a text as a person sees them: headings, list items and paragraphs."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from more_itertools import split_before

HEADING, BULLET, NUMBERED, PARAGRAPH = "heading", "bullet", "numbered", "paragraph"

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")
_INDENT = " \t\r\n\f\u00a0\ufeff>"
_RULE = re.compile(r"[-=*_~` ]{3,}|```\w*")
_HASHES = re.compile(r"#{1,6}\s+")
_BULLET = re.compile(r"(?:[-*+\u2013\u2014]\s+|[\u2022\u25e6\u25aa\u2023\u00b7\u25cf]\s*)(?:\[[ xX]\]\s+)?")
_STEP_LABEL = r"\**(?i:step) ?\d{1,4}\**(?: ?[:.)\u2013\u2014-](?!\d)\**\s*|\s+(?=[A-Z])|$)"
_NUMERAL = r"\**\(?(\d{1,4})(?:\.\d{1,2})?[.)]\**(?:\s+|(?=[A-Z])|$)|\d{1,2}\.\d{1,2}\s+(?=[A-Z][a-z]{2})"
_NUMBER = re.compile(f"{_STEP_LABEL}|{_NUMERAL}")
_LETTER = re.compile(r"\(?(?:[a-zA-Z]|[ivx]{2,4})\)\s+|[a-z]\.\s+(?=[A-Z])")
_BOLD = re.compile(r"(\*\*|__)[^*_.!?]+\1:?")
_SENTENCE_END = re.compile(r"[.!?][\"')\u201d\u2019*_]*$")
_UNFINISHED = re.compile(r"(?:[,;]|\b(?:an?|and|at|by|for|from|in|into|of|on|onto|or|the|to|with))$")
_SHORT_LINE, _TITLE_WORDS = 30, 10


@dataclass(slots=True)
class Block:
    """`text[start:end]`, without its marker. `after_gap` says that a blank line comes before it."""

    kind: str
    start: int
    end: int
    after_gap: bool


def blocks(text: str) -> list[Block]:
    found: list[Block] = []
    for run in split_before(list(_lines(text)), lambda line: line.after_gap):
        # Lines with no full stop among them are a list, however long they are.
        is_prose = any(_ends_sentence(text, line) for line in run)
        width = max(line.end - line.start for line in run) if is_prose else math.inf
        found.append(replace(run[0]))
        for previous, line in pairwise(run):
            if line.kind == PARAGRAPH and _continues(text, found[-1], previous, line, width):
                found[-1].start = found[-1].start if found[-1].start < found[-1].end else line.start
                found[-1].end = line.end
            else:
                found.append(replace(line))
    found = [part for block in found if block.start < block.end for part in _items_on_one_line(text, block)]
    for index, (block, following) in enumerate(pairwise(found)):
        if block.kind == PARAGRAPH and _introduces(text, block, following, first=index == 0):
            block.kind = HEADING
    return found


def _lines(text: str) -> Iterator[Block]:
    """Each line that holds words."""
    gap, in_list = True, False
    previous: Block | None = None
    for match in _LINE.finditer(text):
        start = match.end() - len(match[0].lstrip(_INDENT))
        line = text[start : match.end()].rstrip()
        if not line or _RULE.fullmatch(line):
            if line and previous and not gap and previous.after_gap and previous.kind == PARAGRAPH:
                previous.kind = HEADING  # Underlined.
            gap = True
            continue
        kind, marker = _kind(line, may_number=gap or in_list or bool(previous and _ends_sentence(text, previous)))
        in_list = kind != PARAGRAPH or (in_list and not gap)
        previous = Block(kind, start + marker, start + len(line), gap)
        yield previous
        gap = False


def _kind(line: str, may_number: bool) -> tuple[str, int]:
    """Also the marker's length. Within a sentence, a line may start with a number such as "200." by chance."""
    hashes = match.end() if (match := _HASHES.match(line)) else 0
    if (match := _NUMBER.match(line, hashes)) and (hashes or may_number or match[1] in (None, "1")):
        return NUMBERED, match.end()
    if hashes or _BOLD.fullmatch(line):
        return HEADING, hashes
    if match := _BULLET.match(line) or _LETTER.match(line):
        return BULLET, match.end()
    return PARAGRAPH, 0


def _continues(text: str, block: Block, previous: Block, line: Block, width: float) -> bool:
    """Whether a line break only wraps the block, and does not start another step or title."""
    before, after = text[previous.start : previous.end], text[line.start : line.end]
    if not before:
        return True  # The marker stood alone on its line.
    if block.kind == HEADING or before.endswith(":") or _is_label(after):
        return False
    hanging = text[line.start - 1] in " \t" and block.kind != PARAGRAPH
    if hanging or _UNFINISHED.search(before[-8:]) or _ends_sentence(text, previous):
        return True
    full = len(before) >= _SHORT_LINE and len(before) + len(after.split()[0]) >= 0.85 * width
    return full or (text[block.start].isupper() and not after.lstrip("*_")[:1].isupper())


def _ends_sentence(text: str, block: Block) -> bool:
    return bool(_SENTENCE_END.search(text, max(block.end - 8, block.start), block.end))


def _is_label(line: str) -> bool:
    return line.endswith(":") and line[0].isupper() and len(line.split()) <= 4


def _items_on_one_line(text: str, block: Block) -> Iterator[Block]:
    """Splits "1. Boil it. 2. Drain it.", in which the numbers count up."""
    first = re.search(r"(\d+)([.)]) $", text[max(block.start - 6, 0) : block.start])
    if first and block.kind == NUMBERED:
        number = int(first[1]) + 1
        for match in re.compile(r"(?<=[.;!])\s+\(?(\d{1,4})[.)] +").finditer(text, block.start, block.end):
            if int(match[1]) == number:
                yield replace(block, end=match.start())
                block, number = replace(block, start=match.end(), after_gap=False), number + 1
    yield block


def _introduces(text: str, block: Block, following: Block, first: bool) -> bool:
    """A label such as "For the sauce:", or a first line with no full stop that stands apart from the rest."""
    words = text[block.start : block.end]
    if len(words.split()) > _TITLE_WORDS or re.search(r"[.!]\s|[.!]$", words):
        return False
    if words.endswith(":"):
        return len(words.split()) <= 2 or words.lower().startswith(("for ", "to ", "how "))
    is_prose = _ends_sentence(text, following) or _is_label(text[following.start : following.end])
    return first and (following.kind != PARAGRAPH or (following.after_gap and is_prose))
