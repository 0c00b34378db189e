"""OpenPI: how-to articles, with each step's changes as "ATTRIBUTE of ENTITY was X before and Y afterwards"."""

import json
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from importlib.resources import files
from typing import Any, NamedTuple

from dynapro_allennlp.errors import InputError, Origin, quote
from dynapro_allennlp.formats.fields import expect, string, strings
from dynapro_allennlp.formats.json_lines import parse_json
from dynapro_allennlp.formats.lines import read_lines
from dynapro_allennlp.procedure import LOCATION, UNKNOWN, Entity, Procedure, Timeline
from dynapro_allennlp.procedure.timeline import held_values
from dynapro_allennlp.procedure.words import Words, phrase_stems

logger = logging.getLogger(__name__)

ANSWERS_FILE, QUESTIONS_FILE = "id_answers.jsonl", "id_question_metadata.jsonl"
_CHANGE = re.compile(r"(.+?) of (.+?) (?:was|were) (.*?) before,? and (.*?) afterwards?\.?")
_MAX_ANSWER = 500  # Characters. The pattern is slow on far more.
_ID = re.compile(r"(.+)\|\|(\d{1,9})")


class _Step(NamedTuple):
    origin: Origin
    text: str | None
    answers: list[str]


class _Synonyms:
    """Merges the labellers' own words into attributes and values, by the table beside this file."""

    def __init__(self) -> None:
        table = json.loads(files(__package__).joinpath("openpi_synonyms.json").read_text())
        self.attributes: dict[str, Any] = table["attributes"]
        self._general = table["general_names"]
        self._named = {name: attribute for attribute, entry in self.attributes.items() for name in entry["names"]}
        filler, preposition, determiner = (_any_of(table[key]) for key in ("fillers", "prepositions", "determiners"))
        self._determiner = re.compile(f"^{determiner} ")
        self._place = re.compile(f"(?:{filler} )*(?:\\w+ed )?{preposition} (?:{determiner} )?(.+)")
        self._classes = {
            attribute: {name: re.compile(f"(?:{filler} )*{_any_of(words)}\\b") for name, words in values.items()}
            for attribute, entry in self.attributes.items()
            if (values := entry.get("values"))
        }

    def entity(self, phrase: str) -> str:
        return self._determiner.sub("", phrase)

    def attribute(self, name: str, before: str, after: str) -> str | None:
        """A general name such as "state" stands for the attribute that has both values among its classes."""
        if name not in self._general:
            return self._named.get(name)
        return next((own for own in self._classes if self._class(own, before) and self._class(own, after)), None)

    def value(self, attribute: str, phrase: str, words: Words) -> str:
        if attribute in self._classes:
            return self._class(attribute, phrase) or UNKNOWN
        place = self._place.fullmatch(phrase)
        if place and (spans := words.find(place[1])):
            return str(words.state(spans[0], 1).value)
        return UNKNOWN

    def _class(self, attribute: str, phrase: str) -> str | None:
        return next((name for name, pattern in self._classes[attribute].items() if pattern.match(phrase)), None)


def _any_of(phrases: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(phrases, key=len, reverse=True)))})"


def read_openpi(answers: str, questions: str, counts: Counter[str] | None = None) -> Iterator[Procedure]:
    """`counts` gains what was kept and what was left out, which is also logged."""
    counts = Counter() if counts is None else counts
    synonyms = _Synonyms()
    for url, steps in _articles(answers, questions).items():
        if any(step.text is None for step in steps):
            counts["articles left out: no text"] += 1
        elif (procedure := _procedure(url, steps, synonyms, counts)).entities:
            counts["articles kept"] += 1
            yield procedure
        else:
            counts["articles left out: no entity in the text"] += 1
    logger.warning("%s: %s.", answers, "; ".join(f"{count:,} {what}" for what, count in sorted(counts.items())))


def _articles(answers: str, questions: str) -> dict[str, list[_Step]]:
    texts = {key: metadata.get("query") for key, metadata, _ in _records(questions, "question_metadata", dict)}
    articles: dict[str, dict[int, _Step]] = defaultdict(dict)
    for key, listed, origin in _records(answers, "answers", list):
        if key not in texts:
            raise InputError(f"step {key[1]} of {quote(key[0])} is not in {questions}; add it there.", origin)
        text = texts[key] if isinstance(texts[key], str) else None
        articles[key[0]][key[1]] = _Step(origin, text, listed)
    for url, number in texts:
        if number not in articles[url] or (number > 1 and number - 1 not in articles[url]):
            missing = number - (number in articles[url])
            raise InputError(f"step {missing} of {quote(url)} has no line; add one.", Origin(answers))
    return {url: [steps[number] for number in sorted(steps)] for url, steps in articles.items()}


def _records(path: str, key: str, kind: type) -> Iterator[tuple[tuple[str, int], Any, Origin]]:
    for line in read_lines(path):
        if line.text.strip():
            try:
                record = {name.lower(): value for name, value in expect(parse_json([line]), dict, "a record").items()}
                if not (parts := _ID.fullmatch(string(record.get("id"), '"id"'))):
                    raise InputError(f'"id" is {quote(record["id"])}; make it ARTICLE||STEP.')
                value = expect(record.get(key), kind, f'"{key}"')
                yield (parts[1], int(parts[2])), strings(value, f'"{key}"') if kind is list else value, line.origin
            except InputError as error:
                raise InputError(error.problem, line.origin) from None


def _procedure(url: str, steps: list[_Step], synonyms: _Synonyms, counts: Counter[str]) -> Procedure:
    texts = tuple(str(step.text) for step in steps)
    words = Words(texts)
    entities: dict[tuple[str, ...], str] = {}
    absent = set()
    # For each entity, attribute and step, every labeller's before and after.
    changes: dict[tuple[str, str], dict[int, list[tuple[str, str]]]] = defaultdict(lambda: defaultdict(list))
    for index, step in enumerate(steps):
        for answer in step.answers:
            if len(answer) > _MAX_ANSWER or not (found := _CHANGE.fullmatch(" ".join(answer.lower().split()))):
                counts["answers left out: not in OpenPI's form"] += 1
                continue
            name, phrase, before, after = found.groups()
            entity = synonyms.entity(phrase)
            if ";" in entity or not words.find(entity):
                absent.add(phrase_stems(entity))
                counts["answers left out: entity not in the text"] += 1
                continue
            entity = entities.setdefault(phrase_stems(entity), entity)
            if not (attribute := synonyms.attribute(name, before, after)):
                counts["answers left out: another attribute"] += 1
                continue
            values = synonyms.value(attribute, before, words), synonyms.value(attribute, after, words)
            if values[1] == UNKNOWN and attribute != LOCATION:
                counts["answers left out: no such class"] += 1
            else:
                changes[entity, attribute][index].append(values)
                counts["answers kept"] += 1
    timelines = tuple(
        Timeline.from_values(entity, attribute, _states(changes[entity, attribute], len(steps)))
        for entity in entities.values()
        for attribute in synonyms.attributes
    )
    counts.update({"entities kept": len(entities), "entities left out: not in the text": len(absent)})
    return Procedure(url, texts, tuple(map(Entity, entities.values())), timelines, origin=steps[0].origin)


def _states(changes: dict[int, list[tuple[str, str]]], steps: int) -> list[str]:
    """State 0 is what the first change started from. Where labellers differ, the commonest known value stands."""

    def agreed(index: int, side: int) -> str:
        known = Counter(values[side] for values in changes[index] if values[side] != UNKNOWN)
        return known.most_common(1)[0][0] if known else UNKNOWN

    first = agreed(min(changes), 0) if changes else UNKNOWN
    return held_values(first, {index: agreed(index, 1) for index in changes}, steps)
