"""Checks labelled procedures before any training, and holds some out."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from dynapro_allennlp.errors import InputError, quote
from dynapro_allennlp.formats.reading import stream_procedures
from dynapro_allennlp.procedure import Attribute, Procedure
from dynapro_allennlp.procedure.inference import unmatched

if TYPE_CHECKING:
    from allennlp.data import DatasetReader

_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.2, 200


def read_labelled(source: str) -> list[Procedure | InputError]:
    return [
        result.error('has no labels; give it "timelines", or remove it')
        if isinstance(result, Procedure) and not result.labelled
        else result
        for result in stream_procedures(source)
    ]


def faults(results: Iterable[Procedure | InputError], reader: "DatasetReader") -> Iterator[InputError]:
    """Every record that could not be read, or that the model could not take, in the order of the file."""
    for result in results:
        try:
            if isinstance(result, InputError):
                raise result
            reader.text_to_instance(result)
        except InputError as error:
            yield error


def unmatched_labels(procedures: Iterable[Procedure], attributes: Sequence[Attribute]) -> Iterator[InputError]:
    spans = [attribute.name for attribute in attributes if not attribute.classes]
    for procedure in procedures if spans else ():
        for timeline, value in unmatched(procedure, spans):
            yield procedure.error(
                f"gives {quote(timeline.entity)} the {timeline.attribute} {quote(value)}, which its text does not "
                "name, so that value cannot be learnt; use the text's own words, or ?"
            )


def hold_out(procedures: Sequence[Procedure], seed: int) -> tuple[list[Procedure], list[Procedure]]:
    """A fifth of the texts. One text is never on both sides, and every attribute keeps labels to train on."""
    texts = list(dict.fromkeys(procedure.steps for procedure in procedures))
    random.Random(seed).shuffle(texts)
    order = {text: index for index, text in enumerate(texts)}
    ordered = sorted(procedures, key=lambda procedure: order[procedure.steps])
    needed = set({timeline.attribute: p.steps for p in ordered for timeline in p.labelled}.values())
    count = min(max(round(_HELD_OUT_SHARE * len(texts)), 1), _MOST_HELD_OUT)
    held = set([text for text in texts if text not in needed][:count])
    if not held:
        raise InputError("there are too few procedures to hold any out; label more, or give --dev.")
    return [p for p in procedures if p.steps not in held], [p for p in procedures if p.steps in held]
