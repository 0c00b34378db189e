"""Tracked procedures as one HTML page that needs no other file."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple
from uuid import uuid4

from jinja2 import Environment, PackageLoader, StrictUndefined

from dynapro_allennlp.errors import InputError
from dynapro_allennlp.procedure import Procedure, State
from dynapro_allennlp.procedure.dependencies import Dependency, dependencies
from dynapro_allennlp.procedure.mentions import unmentioned
from dynapro_allennlp.procedure.words import Words, phrase_stems
from dynapro_allennlp.scoring.events import tally
from dynapro_allennlp.scoring.pairing import Pair, timeline_pairs
from dynapro_allennlp.scoring.tally import Tally
from dynapro_allennlp.views.grid import Cell, columns


@cache
def _macros() -> Any:
    loader = PackageLoader("dynapro_allennlp.views")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return environment.get_template("page.html").module


class Piece(NamedTuple):
    text: str
    anchor: str | None


class _LinkedText:
    """The steps, with an anchor on each run of words that is some state's value. Runs that overlap share one."""

    def __init__(self, key: str, steps: Sequence[str], states: Iterable[State]) -> None:
        self._key, self._steps = key, steps
        self._runs: dict[int, list[list[int]]] = {}
        for step, start, end in sorted({(s.step, s.start or 0, s.end or 0) for s in states if s.step}):
            runs = self._runs.setdefault(step, [])
            if runs and start < runs[-1][1]:
                runs[-1][1] = max(end, runs[-1][1])
            else:
                runs.append([start, end])

    def anchor(self, state: State) -> str | None:
        if not state.step:
            return None
        index = bisect_right(self._runs[state.step], state.start or 0, key=lambda run: run[0]) - 1
        return f"{self._key}-{state.step}-{index}"

    def pieces(self, step: int) -> Iterator[Piece]:
        text, done = self._steps[step - 1], 0
        for index, (start, end) in enumerate(self._runs.get(step, ())):
            yield Piece(text[done:start], None)
            yield Piece(text[start:end], f"{self._key}-{step}-{index}")
            done = end
        yield Piece(text[done:], None)


def opening() -> str:
    return str(_macros().opening("DynaPro"))


def closing() -> str:
    return str(_macros().closing())


def section(result: Procedure | InputError, key: str) -> str:
    """`key` tells this section's anchors from those of all others on its page."""
    if isinstance(result, InputError):
        return str(_macros().failure(str(result)))
    words = Words(result.steps)
    text = _LinkedText(key, result.steps, (state for timeline in result.timelines for state in timeline.states))
    needs: dict[int, dict[int, list[Dependency]]] = {}
    for dependency in dependencies(result, words):
        needs.setdefault(dependency.enables, {}).setdefault(dependency.step, []).append(dependency)
    return str(_macros().tracked(result, key, columns(result), text, needs, unmentioned(result, words)))


def page(procedure: Procedure) -> str:
    return opening() + section(procedure, "p1") + closing()


def fragment(procedure: Procedure) -> str:
    """For a notebook, where other results share the page."""
    return str(_macros().fragment(section(procedure, f"p{uuid4().hex[:8]}")))


def comparison(pairs: Sequence[Pair]) -> str:
    """Gold against prediction, with the procedures that have most wrong or missed events first."""
    tallies = [Tally.total(tally(*timelines) for timelines in timeline_pairs([pair])) for pair in pairs]
    ranked = sorted(zip(tallies, pairs, strict=True), key=lambda item: -item[0].mistakes)
    sections = (_compared(*pair, counts) for counts, pair in ranked)
    return "".join([_macros().opening("Gold against prediction", compared=True), *sections, closing()])


def _compared(predicted: Procedure, gold: Procedure, counts: Tally) -> str:
    pairs = list(timeline_pairs([(predicted, gold)]))
    ours, theirs = columns(predicted.tracked(t for t, _ in pairs)), columns(gold.tracked(t for _, t in pairs))
    grid = {
        name: [(truth, cell if _differ(cell, truth) else None) for cell, truth in zip(ours[name], cells, strict=True)]
        for name, cells in theirs.items()
    }
    return str(_macros().compared(gold, gold.steps if any(gold.steps) else predicted.steps, grid, counts))


def _differ(predicted: Cell, gold: Cell) -> bool:
    """An unlabelled state agrees with any."""
    skipped = {entry.label for entry in gold if entry.state.value is None}
    ours, theirs = (
        {(entry.label, entry.kind, phrase_stems(entry.value)) for entry in cell if entry.label not in skipped}
        for cell in (predicted, gold)
    )
    return ours != theirs
