"""A stream of results in one of the output formats. `allennlp predict` and `dynapro track` share it."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from typing import NamedTuple, TextIO

from dynapro_allennlp.atomic import replacing
from dynapro_allennlp.errors import InputError, quote
from dynapro_allennlp.formats import event_sheet
from dynapro_allennlp.formats.json_lines import json_line
from dynapro_allennlp.formats.leaderboard import leaderboard_rows
from dynapro_allennlp.procedure import Procedure
from dynapro_allennlp.procedure.mentions import unmentioned
from dynapro_allennlp.views import page
from dynapro_allennlp.views.table import table


class Rendered(NamedTuple):
    """One record's output, and what stderr should say of it."""

    text: str
    messages: tuple[str, ...] = ()
    failed: bool = False


class Output:
    """Goes to the file at `path`, which is replaced only at the end, and with `echo` to stdout."""

    def __init__(self, form: str, path: str | None, echo: bool) -> None:
        self._form, self._path, self._echo = form, path, echo
        self._styled = not path and sys.stdout.isatty()

    def render(self, results: Iterable[Procedure | InputError], first_number: int = 1) -> Iterator[Rendered]:
        for number, result in enumerate(results, first_number):
            try:
                if isinstance(result, InputError):
                    raise result
                yield Rendered(self._text(result, number), tuple(self._warnings(result)))
            except InputError as error:
                yield Rendered(self._text(error, number), (f"error: {error}",), failed=True)

    def _text(self, result: Procedure | InputError, number: int) -> str:
        if self._form == "json":
            return json_line(result)
        if self._form == "html":
            return page.section(result, f"p{number}")
        if isinstance(result, InputError):
            return ""
        if self._form == "table":
            return table(result, self._styled)
        return leaderboard_rows(result) if self._form == "tsv" else event_sheet.event_lines(result)

    def _warnings(self, procedure: Procedure) -> Iterator[str]:
        """What the other formats say in the result itself."""
        if self._form in ("tsv", "csv"):
            if names := unmentioned(procedure):
                yield f"warning: {procedure.error(f'never mentions {quote(names)}, so those are guesses')}"
            if lines := list(procedure.not_steps):
                yield f"warning: {procedure.error(f'has lines that are not counted as steps: {quote(lines)}')}"

    def _ends(self) -> tuple[str, str]:
        if self._form == "html":
            return page.opening(), page.closing()
        return event_sheet.HEADER if self._form == "csv" else "", ""

    def write(self, records: Iterable[Rendered], stdout: TextIO | None = None) -> None:
        """Exits with status 1 at the end if any record failed."""
        opening, closing = map(Rendered, self._ends())
        failed = False
        with ExitStack() as stack:
            files = [stdout or sys.stdout] if self._echo else []
            if self._path:
                scratch = stack.enter_context(replacing(self._path))
                files.append(stack.enter_context(scratch.open("w", encoding="utf-8")))
            for record in chain([opening], records, [closing]):
                failed |= record.failed
                for message in record.messages:
                    print(message, file=sys.stderr)
                for file in files:
                    file.write(record.text)
        if failed:
            sys.exit(1)
