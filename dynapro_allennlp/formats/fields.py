"""Checks the type of a JSON value, and says what it should have been."""

from typing import Any

from dynapro_allennlp.errors import InputError, quote

_NAMES: dict[type, str] = {dict: "a JSON object", list: "a list", str: "a string"}


def expect(value: Any, kind: type, what: str, expected: str | None = None) -> Any:
    if not isinstance(value, kind):
        raise InputError(f"{what} is {quote(value)}; make it {expected or _NAMES[kind]}.")
    return value


def string(value: Any, what: str) -> str:
    try:
        expect(value, str, what).encode()
    except UnicodeEncodeError:
        raise InputError(f"{what} holds half of a surrogate pair in {quote(value)}; remove it.") from None
    return value


def strings(value: Any, what: str) -> list[str]:
    return [string(item, f"an item of {what}") for item in expect(value, list, what, "a list of strings")]


def identifier(value: Any) -> str:
    return str(value) if type(value) is int else string(value, '"id"')
