"""Decides which attributes to train, from the labels, the user's flags and any model to start from."""

from collections.abc import Sequence
from dataclasses import replace

from dynapro_allennlp.errors import InputError, quote
from dynapro_allennlp.procedure import Attribute, Procedure
from dynapro_allennlp.procedure.inference import count_values, declare, takes_classes

MAX_ATTRIBUTES, MAX_FORCED_CLASSES = 50, 2_000


def infer_attributes(
    procedures: Sequence[Procedure], known: Sequence[Attribute], classes: Sequence[str], spans: Sequence[str]
) -> list[Attribute]:
    """Each labelled attribute. `classes` and `spans` name those whose kind the user chose."""
    counts = count_values(procedures)
    if len(counts) > MAX_ATTRIBUTES:
        raise InputError(f"the labels have {len(counts):,} attributes and the limit is {MAX_ATTRIBUTES}; merge some.")
    for name in (*classes, *spans):
        if name not in counts:
            raise InputError(f"no timeline has the attribute {quote(name)}; name one of {quote(list(counts))}.")
        if name in classes and name in spans:
            raise InputError(f"{quote(name)} is given both --classes and --spans; keep one.")
    earlier = {attribute.name: attribute for attribute in known}
    attributes = []
    for name, values in counts.items():
        old = earlier.get(name)
        inferred = bool(old.classes) if old else takes_classes(name, values, procedures)
        if name in spans or not (name in classes or inferred):
            attributes.append(replace(old, classes=()) if old else declare(name, ()))
        elif len(values) > MAX_FORCED_CLASSES:
            raise InputError(
                f"{quote(name)} has {len(values):,} values and the limit for classes is {MAX_FORCED_CLASSES:,}; "
                "merge some, or use --spans."
            )
        elif old:
            had = {value.lower() for value in old.classes}
            attributes.append(replace(old, classes=(*old.classes, *sorted(v for v in values if v.lower() not in had))))
        else:
            attributes.append(declare(name, values))
    return attributes


def describe(attribute: Attribute) -> str:
    if not attribute.classes:
        return f"{attribute.name}: spans of the text"
    return f"{attribute.name}: {len(attribute.classes)} classes ({', '.join(attribute.classes)})"
