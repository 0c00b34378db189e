"""Numbers the classes and transitions of a set of attributes, so that one model can serve them all."""

from collections.abc import Iterable, Mapping
from typing import Any

from dynapro_allennlp.errors import InputError, quote
from dynapro_allennlp.procedure.attribute import LOCATION, Attribute
from dynapro_allennlp.procedure.timeline import CHANGE, CREATE, DESTROY, MOVE, NONE, NOWHERE, UNKNOWN

SPAN = "<span>"
TRANSITIONS = (NONE, CREATE, MOVE, DESTROY, CHANGE)
IGNORED = -100  # The label of whatever adds no loss.


class Labels:
    """`classes` begins with the three that every span attribute has, followed by the attributes' own."""

    def __init__(self, attributes: Iterable[Mapping[str, Any]]) -> None:
        self.attributes = [_attribute(declared) for declared in attributes]
        own = (name for attribute in self.attributes for name in attribute.classes)
        self.classes = list(dict.fromkeys([NOWHERE, UNKNOWN, SPAN, *own]))

    @staticmethod
    def classes_of(attribute: Attribute) -> list[str]:
        return [NOWHERE, UNKNOWN, *(attribute.classes or [SPAN])]

    @staticmethod
    def transitions_of(attribute: Attribute) -> list[str]:
        return [NONE, CREATE, MOVE, DESTROY] if attribute.name == LOCATION else [NONE, CHANGE]


def _attribute(declared: Mapping[str, Any]) -> Attribute:
    try:
        return Attribute(**declared)
    except TypeError:
        raise InputError(
            f"the config declares the attribute {quote(dict(declared))}; give it a name, a question and any classes."
        ) from None
