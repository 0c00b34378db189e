"""A tracked procedure as a grid of steps by entities, fitted to the terminal."""

from more_itertools import chunked
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from dynapro_allennlp.errors import printable
from dynapro_allennlp.procedure import LOCATION, NONE, Procedure, Timeline

_STEP_WIDTH, _ENTITY_WIDTH = 32, 16


def table(procedure: Procedure) -> str:
    """Entities that do not fit beside the steps continue in another grid below."""
    console = Console(color_system=None)
    with console.capture() as capture:
        for timelines in chunked(procedure.timelines, max((console.width - _STEP_WIDTH) // _ENTITY_WIDTH, 1)):
            headings = [f"Procedure {procedure.id}", *map(_heading, timelines)]
            grid = Table(*(Column(_text(heading), overflow="fold") for heading in headings), box=box.SIMPLE_HEAD)
            grid.add_row("At the start", *(_text(timeline.values[0]) for timeline in timelines))
            for number, step in enumerate(procedure.steps, 1):
                grid.add_row(_text(f"{number}. {step}"), *(_text(_cell(timeline, number)) for timeline in timelines))
            console.print(grid)
    return capture.get()


def _heading(timeline: Timeline) -> str:
    return timeline.entity if timeline.attribute == LOCATION else f"{timeline.entity} ({timeline.attribute})"


def _cell(timeline: Timeline, step: int) -> str:
    kind, value = timeline.transitions[step - 1].type, str(timeline.states[step].value)
    return value if kind in (NONE, None) else f"{kind}: {value}"


def _text(text: str) -> Text:
    """Neither markup nor control codes in a user's text reach the terminal."""
    return Text(printable(text))
