"""Numbered lines of text, and rows of cells."""

import csv
import re
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from dynapro_allennlp.errors import InputError, Origin

STDIN = "-"
MAX_LINE = 64_000_000  # Room for the prediction of 500 entities through 1,000 steps.
SEPARATORS = "\t,;"
HEAD = 10  # How many lines may pass before a table's header or first row.
_LIKE_A_FORMULA = re.compile(r"""'*(?:[=+@"]|-.)""", re.DOTALL)  # A spreadsheet takes off quotation marks first.
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


class Line(NamedTuple):
    origin: Origin
    text: str
    ending: str = ""

    def checked(self) -> str:
        """The text, if it was UTF-8. Asked line by line, so that a bad byte spoils only its own record."""
        try:
            self.text.encode()
        except UnicodeEncodeError:
            raise InputError("this is not UTF-8 text; save the file as UTF-8.", self.origin) from None
        return self.text


class Row(NamedTuple):
    origin: Origin
    cells: list[str]

    def cell(self, index: int) -> str:
        """Spreadsheets add and drop empty cells at the end of a row, so a missing cell is an empty one."""
        return self.cells[index] if index < len(self.cells) else ""


def read_lines(path: str) -> Iterator[Line]:
    name, source = ("standard input", sys.stdin.fileno()) if path == STDIN else (path, path)
    try:
        with open(source, encoding="utf-8-sig", errors="surrogateescape", newline="", closefd=path != STDIN) as file:
            for number, whole in enumerate(iter(partial(file.readline, MAX_LINE + 2), ""), 1):
                text = whole.rstrip("\r\n")
                if len(text) > MAX_LINE:
                    raise InputError(
                        f"the line has over {MAX_LINE:,} characters, which is the limit; put one record on each line.",
                        Origin(name, number),
                    )
                yield Line(Origin(name, number), text, whole[len(text) :])
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}); check the path.", Origin(name)) from None


def split_row(line: Line, separator: str) -> Row:
    text = line.checked()
    if separator == "\t":
        # ProPara's own files quote nothing, so a cell counts as quoted only when it is so from end to end.
        cells = [m[1].replace('""', '"') if (m := _QUOTED.fullmatch(cell)) else cell for cell in text.split("\t")]
    else:
        try:
            cells = next(csv.reader([text], delimiter=separator), [])
        except csv.Error as error:
            raise InputError(f"this is not a row of a table ({error}); mend or remove it.", line.origin) from None
    while cells and not cells[-1].strip():
        cells.pop()
    return Row(line.origin, cells)


def inert(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if _LIKE_A_FORMULA.match(cell) else cell


def as_typed(cell: str) -> str:
    """Undoes `inert`."""
    return cell.removeprefix("'") if _LIKE_A_FORMULA.match(cell) else cell


def split_rows(lines: Iterable[Line], separator: str) -> Iterator[Row]:
    """The rows that hold anything."""
    return (row for line in lines if (row := split_row(line, separator)).cells)
