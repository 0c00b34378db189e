"""ProPara's sentence-level score: ten questions in three categories. docs/scoring.md has the rules."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import Any

from dynapro_allennlp.errors import quote
from dynapro_allennlp.procedure import CREATE, DESTROY, MOVE, NOWHERE, UNKNOWN, Entity, Procedure, Timeline
from dynapro_allennlp.procedure.words import phrase_stems, stem
from dynapro_allennlp.scoring.annotations import Annotations, Event

_CATEGORIES = {"cat1": (1, 4, 7), "cat2": (2, 5, 8), "cat3": (3, 6, 9, 10)}
_MICRO_WEIGHTS = (750, 601, 823)
_WHETHER = {CREATE: 1, DESTROY: 4, MOVE: 7}
_WHEN = {CREATE: 2, DESTROY: 5}
_WHERE_BEFORE = {DESTROY: 6, MOVE: 9}
_WHERE_AFTER = {CREATE: 3, MOVE: 10}
_MOVE_STEPS = 8


class _Answers:
    """What one predicted timeline says to the ten questions."""

    def __init__(self, timeline: Timeline) -> None:
        values = timeline.values
        # A five-column file states where each step starts, and says nothing of a step that it leaves out.
        stated = {k: step.before for k, step in enumerate(timeline.transitions, 1) if step.before is not None}
        self.before = stated or dict(enumerate(values[:-1], 1))
        self.after = {step: values[step] for step in self.before}
        existed = [step for step, place in self.before.items() if place != NOWHERE]
        exists = [step for step, place in self.after.items() if place != NOWHERE]
        self.steps = {
            CREATE: set(exists[:1] if self.before[min(self.before)] == NOWHERE else ()),
            DESTROY: set(existed[-1:] if self.after[max(self.after)] == NOWHERE else ()),
            MOVE: {step for step in {*existed} & {*exists} if self.before[step] != self.after[step]},
        }


def sentence_score(pairs: Iterable[tuple[Procedure, Procedure]], annotations: Annotations) -> dict[str, Any]:
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for predicted, gold in pairs:
        names = {event.name for events in annotations[gold.id] for event in events}
        answers = {name: _Answers(_timeline_named(name, predicted, gold)) for name in sorted(names)}
        for events in annotations[gold.id]:
            _count(events, answers, counts)
    categories = {name: fmean(_accuracy(q, counts[q]) for q in questions) for name, questions in _CATEGORIES.items()}
    figures = categories | {
        "macro": fmean(categories.values()),
        "micro": fmean(list(categories.values()), _MICRO_WEIGHTS),
    }
    questions = {f"Q{q}": {key: counts[q][key] for key in ("tp", "fp", "tn", "fn")} for q in range(1, 11)}
    return {name: round(figure, 4) for name, figure in figures.items()} | {"questions": questions}


def _timeline_named(name: str, predicted: Procedure, gold: Procedure) -> Timeline:
    """Scored names are lemmas, so a grid's entity is found by alias, and failing that by stems."""
    timelines = predicted.locations
    entities = [entity for entity in gold.locations if entity in timelines]
    if timelines.keys() != gold.locations.keys() and name in timelines:
        return timelines[name]
    for key in (str.lower, phrase_stems):
        for entity in reversed(entities):
            if any(key(alias) == key(name) for alias in Entity(entity).aliases):
                return timelines[entity]
    raise predicted.error(f"has no entity for the scored name {quote(name)}; add its rows")


def _count(events: list[Event], answers: dict[str, _Answers], counts: dict[int, Counter[str]]) -> None:
    """Scores the answers against one annotator."""
    for name, answer in answers.items():
        steps = {kind: {e.step for e in events if e.name == name and e.type == kind} for kind in _WHETHER}
        for kind, question in _WHETHER.items():
            outcomes = ("tp", "fp") if answer.steps[kind] else ("fn", "tn")
            counts[question][outcomes[not steps[kind]]] += 1
        if steps[MOVE]:
            ours, theirs = answer.steps[MOVE], steps[MOVE]
            neither = len(answer.after) - len(ours | theirs)
            counts[_MOVE_STEPS].update(tp=len(ours & theirs), fp=len(ours - theirs), fn=len(theirs - ours), tn=neither)
    for event in events:
        answer = answers[event.name]
        if event.type in _WHEN:
            ours = answer.steps[event.type]
            counts[_WHEN[event.type]]["tp" if event.step in ours else "fp" if ours else "fn"] += 1
        for where, places, truth in (
            (_WHERE_BEFORE, answer.before, event.before),
            (_WHERE_AFTER, answer.after, event.after),
        ):
            if event.type in where and truth != UNKNOWN:
                counts[where[event.type]][_place_outcome(places.get(event.step, UNKNOWN), truth)] += 1


def _place_outcome(predicted: str, gold: str) -> str:
    if predicted in (NOWHERE, UNKNOWN):
        return "fn"
    return "tp" if f" {_stemmed(predicted)} " in f" {_stemmed(gold)} " else "fp"


def _stemmed(phrase: str) -> str:
    return " ".join(stem(word, "snowball") for word in phrase.lower().replace('"', "").split())


def _accuracy(question: int, count: Counter[str]) -> float:
    if question == _MOVE_STEPS:
        right, total = 2 * count["tp"], 2 * count["tp"] + count["fp"] + count["fn"]
    else:
        right, total = count["tp"] + count["tn"], count.total()
    return right / total if total else 0.0
