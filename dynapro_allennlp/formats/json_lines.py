"""JSON Lines, one procedure a line, or one JSON array of procedures."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from dynapro_allennlp.errors import InputError, Origin, quote
from dynapro_allennlp.formats.lines import Line
from dynapro_allennlp.formats.records import from_record, to_record
from dynapro_allennlp.procedure import Procedure


def read_json_lines(lines: Iterable[Line]) -> Iterator[Procedure | InputError]:
    for number, line in enumerate(lines, 1):
        try:
            yield from_record(parse_json([line]), str(number), line.origin)
        except InputError as error:
            yield error


def read_json_document(lines: Iterable[Line]) -> Iterator[Procedure | InputError]:
    """An array, or a single object, that may run over many lines."""
    whole = list(lines)
    document = parse_json(whole)
    for number, record in enumerate(document if isinstance(document, list) else [document], 1):
        try:
            yield from_record(record, str(number), Origin(f"{whole[0].origin.file}, record {number}"))
        except InputError as error:
            yield error


def parse_json(lines: list[Line]) -> Any:
    text = "\n".join(line.checked() for line in lines)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        near = quote(text[max(error.pos - 20, 0) : error.pos + 20])
        raise InputError(
            f"this is not valid JSON ({error.msg} at column {error.colno}, near {near}); "
            "write each procedure as one JSON object on one line.",
            lines[error.lineno - 1].origin,
        ) from None
    except (RecursionError, ValueError):
        raise InputError(
            "the JSON is nested too deeply or holds a huge number; simplify it.", lines[0].origin
        ) from None


def json_line(result: Procedure | InputError) -> str:
    record = result.to_dict() if isinstance(result, InputError) else to_record(result, read_only=True)
    return json.dumps(record) + "\n"
