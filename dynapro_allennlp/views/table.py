"""A tracked procedure as a grid of steps by entities, fitted to the terminal."""

from collections.abc import Sequence

from more_itertools import constrained_batches
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from dynapro_allennlp.errors import one_line, printable
from dynapro_allennlp.procedure import CREATE, DESTROY, MOVE, NOWHERE, UNKNOWN, Procedure
from dynapro_allennlp.procedure.mentions import unmentioned
from dynapro_allennlp.views.grid import MARKS, Cell, Entry, columns

_STEP_WIDTH, _WIDEST_COLUMN, _GAP = 30, 20, 3
_LEGEND = {
    MARKS[CREATE]: "created",
    MARKS[MOVE]: "moved or changed",
    MARKS[DESTROY]: "destroyed",
    NOWHERE: "does not exist",
    UNKNOWN: "unknown",
    "~": "unsure",
}


def table(procedure: Procedure, styled: bool = False) -> str:
    """Entities that do not fit beside the steps continue in another grid below. `styled` makes events bold."""
    console = Console(color_system="standard" if styled else None, force_terminal=styled, force_jupyter=False)
    grid = columns(procedure)
    entries = [entry for cells in grid.values() for cell in cells for entry in cell]
    drawn = {name: list(map(_cell, cells)) for name, cells in grid.items()}
    widths = {
        name: min(
            max(line.cell_len for text in [_text(name), *cells] for line in text.split(allow_blank=True)),
            _WIDEST_COLUMN,
        )
        for name, cells in drawn.items()
    }
    room = max(console.width - _STEP_WIDTH, 1)
    groups: list[Sequence[str]] = list(
        constrained_batches(grid, room, get_len=lambda name: widths[name] + _GAP, strict=False)
    )
    steps = ["At the start", *(f"{number}. {step}" for number, step in enumerate(procedure.steps, 1))]
    with console.capture() as capture:
        for names in groups or [()]:
            part = Table(
                Column(_text(f"Procedure {procedure.id}"), overflow="fold"),
                *(Column(_text(name), overflow="fold", max_width=widths[name]) for name in names),
                box=box.SIMPLE_HEAD,
            )
            for state, step in enumerate(steps):
                part.add_row(_text(step), *(drawn[name][state] for name in names))
            console.print(part)
        for note in _notes(procedure, entries):
            console.print(Text(printable(note)))
    return "".join(line.rstrip() + "\n" for line in capture.get().splitlines())


def _notes(procedure: Procedure, entries: list[Entry]) -> list[str]:
    used = {sign for entry in entries for sign in (entry.mark, entry.value, "~" * entry.unsure)}
    legend = "   ".join(f"{sign} {meaning}" for sign, meaning in _LEGEND.items() if sign in used)
    notes = [legend if procedure.timelines else "Nothing was found to change."]
    if names := unmentioned(procedure):
        notes.append(f"Never mentioned, so only guessed: {', '.join(names)}")
    if procedure.not_steps:
        notes.append(f"Not counted as steps: {' | '.join(procedure.not_steps)}")
    return [f"  {note}" for note in notes if note]


def _cell(cell: Cell) -> Text:
    lines = []
    for entry in cell:
        value = entry.value + "~" * entry.unsure
        lines.append(_text(f"{entry.label}: {value}" if entry.label else f"{entry.mark} {value}"))
        lines[-1].stylize("bold" if entry.kind else "dim")
    return Text("\n").join(lines)


def _text(text: str) -> Text:
    """Neither markup nor control codes in a user's text reach the terminal."""
    return Text(one_line(text))
