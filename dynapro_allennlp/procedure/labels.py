"""Numbers the classes and transitions of a set of attributes, so that one model can serve them all."""

from collections.abc import Iterable, Mapping
from typing import Any

from dynapro_allennlp.errors import InputError, quote
from dynapro_allennlp.procedure.attribute import LOCATION, Attribute
from dynapro_allennlp.procedure.timeline import CHANGE, CREATE, DESTROY, MOVE, NONE, NOWHERE, UNKNOWN

SPAN = "<span>"
FROM_TRAINING_DATA = "from_training_data"  # In place of a list of classes.
TRANSITIONS = (NONE, CREATE, MOVE, DESTROY, CHANGE)
IGNORED = -100  # The label of whatever adds no loss.


class Labels:
    """`classes` begins with the three that every span attribute has, followed by the attributes' own."""

    def __init__(self, attributes: Iterable[Mapping[str, Any]]) -> None:
        self.attributes = [_attribute(declared) for declared in attributes]
        names = [attribute.name for attribute in self.attributes]
        if not names or len(set(names)) < len(names):
            raise InputError(f"the config's attributes are {quote(names)}; declare at least one, and each once.")
        own = (name for attribute in self.attributes for name in attribute.classes)
        self.classes = list(dict.fromkeys([NOWHERE, UNKNOWN, SPAN, *own]))

    @staticmethod
    def classes_of(attribute: Attribute) -> list[str]:
        return [NOWHERE, UNKNOWN, *(attribute.classes or [SPAN])]

    @staticmethod
    def transitions_of(attribute: Attribute) -> list[str]:
        return [NONE, CREATE, MOVE, DESTROY] if attribute.name == LOCATION else [NONE, CHANGE]


def _attribute(declared: Mapping[str, Any]) -> Attribute:
    classes = declared.get("classes") or ()
    if classes == FROM_TRAINING_DATA:
        raise InputError(f"the classes are {FROM_TRAINING_DATA!r}, which only `allennlp train` fills in; list them.")
    if not {"name", "question"} <= declared.keys() <= {"name", "question", "classes"} or isinstance(classes, str):
        raise InputError(
            f"the config declares the attribute {quote(dict(declared))}; "
            "give it a name, a question and, unless its values are spans, a list of classes."
        )
    # AllenNLP turns the string "None" in a config into None, which `str` turns back.
    attribute = Attribute(str(declared["name"]).strip().lower(), str(declared["question"]), tuple(map(str, classes)))
    if "{entity}" not in attribute.question:
        raise InputError(f"the question {quote(attribute.question)} has no {{entity}}; put that where the entity goes.")
    if len({name.lower() for name in Labels.classes_of(attribute)}) < len(attribute.classes) + 2:
        raise InputError(f"the classes {quote(attribute.classes)} repeat a name, - or ?; list each class once.")
    return attribute
