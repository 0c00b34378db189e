"""The errors that commands show as one sentence, with no traceback."""

import os
import re
from typing import NamedTuple


class Origin(NamedTuple):
    """Where a record was read."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}, line {self.line}"


class InputError(ValueError):
    """Something that the user gave is wrong. `problem` names the value and the remedy."""

    def __init__(self, problem: str, origin: Origin | None = None) -> None:
        super().__init__(problem, origin)
        self.problem = problem
        self.origin = origin

    def __str__(self) -> str:
        return printable(f"{self.origin}: {self.problem}" if self.origin else self.problem)

    def to_dict(self) -> dict[str, int | str | None]:
        """The record that stands in the place of a result."""
        return {"line": self.origin and self.origin.line, "error": str(self)}


class DataUnavailableError(InputError):
    """A public data set is neither on this machine nor within reach."""


def printable(text: str) -> str:
    """A user's text with no control codes, which a terminal would obey."""
    return re.sub("[\x00-\x1f\x7f-\x9f]", " ", text)


def one_line(text: str) -> str:
    """The same, with single spaces between its words."""
    return " ".join(printable(text).split())


def quote(value: object) -> str:
    """A user's value for a message: short, on one line, with control characters escaped."""
    text = repr(value)
    return text if len(text) <= 70 else f"{text[:67]}..."


def require_archive(path: str) -> None:
    if "://" not in path and not os.path.exists(os.path.expanduser(path)):
        raise InputError("there is no such archive; give the model.tar.gz that training wrote.", Origin(path))
