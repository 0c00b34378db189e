"""Events as rows, for a spreadsheet."""

import csv
import io
from collections.abc import Iterable
from typing import Any

from dynapro_allennlp.errors import printable
from dynapro_allennlp.procedure import NOWHERE, Procedure
from dynapro_allennlp.procedure.events import Event, events

COLUMNS = ("id", *Event._fields, "text")


def event_lines(procedure: Procedure) -> str:
    return _csv((procedure.id, *event, procedure.steps[event.step - 1]) for event in events(procedure.timelines))


def _csv(rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: Any) -> Any:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    if not isinstance(cell, str):
        return cell
    text = " ".join(printable(cell).split())
    return f"'{text}" if text != NOWHERE and text.startswith(("=", "+", "-", "@")) else text


HEADER = _csv([COLUMNS])
