"""Events as rows, for a spreadsheet."""

import csv
import io
from collections.abc import Iterable
from typing import Any

from dynapro_allennlp.errors import one_line
from dynapro_allennlp.formats.lines import inert
from dynapro_allennlp.procedure import Procedure
from dynapro_allennlp.procedure.events import Event, events

COLUMNS = ("id", *Event._fields, "text")


def event_lines(procedure: Procedure) -> str:
    return _csv((procedure.id, *event, procedure.steps[event.step - 1]) for event in events(procedure.timelines))


def _csv(rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(cell: Any) -> Any:
    return inert(one_line(cell)) if isinstance(cell, str) else cell


HEADER = _csv([COLUMNS])
