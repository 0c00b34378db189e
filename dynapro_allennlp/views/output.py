"""Writes a stream of results in one of the output formats. `allennlp predict` and `dynapro track` share it."""

import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import NamedTuple

from dynapro_allennlp.atomic import replacing
from dynapro_allennlp.errors import InputError
from dynapro_allennlp.formats import event_sheet
from dynapro_allennlp.formats.json_lines import json_line
from dynapro_allennlp.formats.leaderboard import leaderboard_rows
from dynapro_allennlp.procedure import Procedure
from dynapro_allennlp.views import page
from dynapro_allennlp.views.table import table


class _Format(NamedTuple):
    """`result` and `error` also take the record's number."""

    result: Callable[[Procedure, int], str]
    error: Callable[[InputError, int], str] = lambda *_: ""
    opening: Callable[[], str] = str
    closing: Callable[[], str] = str


def _format(name: str, styled: bool) -> _Format:
    def line(result: Procedure | InputError, _: int) -> str:
        return json_line(result)

    def section(result: Procedure | InputError, number: int) -> str:
        return page.section(result, f"p{number}")

    return {
        "table": _Format(lambda procedure, _: table(procedure, styled)),
        "json": _Format(line, line),
        "tsv": _Format(lambda procedure, _: leaderboard_rows(procedure)),
        "csv": _Format(lambda procedure, _: event_sheet.event_lines(procedure), opening=lambda: event_sheet.HEADER),
        "html": _Format(section, section, page.opening, page.closing),
    }[name]


def write_results(results: Iterable[Procedure | InputError], name: str, path: str | None, echo: bool) -> int:
    """To the file at `path`, which is replaced only at the end, and with `echo` to stdout. Counts the failures."""
    form, failures = _format(name, styled=not path and sys.stdout.isatty()), 0
    with ExitStack() as stack:
        outputs = [sys.stdout] if echo else []
        if path:
            outputs.append(stack.enter_context(stack.enter_context(replacing(path)).open("w", encoding="utf-8")))

        def write(text: str) -> None:
            for output in outputs:
                output.write(text)

        write(form.opening())
        for number, result in enumerate(results, 1):
            try:
                if isinstance(result, InputError):
                    raise result
                write(form.result(result, number))
            except InputError as error:
                failures += 1
                print(f"error: {error}", file=sys.stderr)
                write(form.error(error, number))
        write(form.closing())
    return failures
