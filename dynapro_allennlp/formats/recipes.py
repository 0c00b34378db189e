"""A record of the npn-Cooking corpus: a recipe's steps as tokens, with each step's ingredients and events."""

import re
from functools import lru_cache
from typing import Any

from dynapro_allennlp.errors import InputError, Origin, quote
from dynapro_allennlp.formats.fields import expect, identifier, string, strings
from dynapro_allennlp.procedure import LOCATION, UNKNOWN, Entity, Procedure, Timeline
from dynapro_allennlp.procedure.procedure import check_size
from dynapro_allennlp.procedure.timeline import held_values

# A recipe with no event for one of these is labelled too: nothing changes it.
ATTRIBUTES = (LOCATION, "cleanliness", "composition", "cookedness", "rotation", "shape", "temperature")
_BRACKETS = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"}
_STEP_KEY = re.compile(r"[0-9]{1,9}")


def is_recipe(fields: dict[str, Any]) -> bool:
    return "ingredient_list" in fields


def from_recipe(fields: dict[str, Any], default_id: str, origin: Origin | None) -> Procedure:
    """An event sets its attribute for each ingredient of its step. Until then the value is unknown."""
    text = _by_step(fields, "text")
    if missing := [step for step in range(len(text)) if step not in text]:
        raise InputError(f'"text" has {len(text)} steps but no step "{missing[0]}"; number them from "0".')
    steps = tuple(
        " ".join(_BRACKETS.get(token.lower(), token) for token in strings(text[step], f'step {step} of "text"'))
        for step in range(len(text))
    )
    names = [name.replace("_", " ") for name in strings(fields["ingredient_list"], '"ingredient_list"')]
    name = identifier(fields.get("id", default_id))
    check_size(name, steps, len(names))
    return Procedure(
        id=name,
        steps=steps,
        entities=tuple(map(Entity, names)),
        timelines=_timelines(fields, names, len(steps)) if "events" in fields else (),
        origin=origin,
        split=string(fields["split"], '"split"').strip().lower() if "split" in fields else None,
    )


def _by_step(fields: dict[str, Any], key: str, steps: int | None = None) -> dict[int, Any]:
    found = expect(fields.get(key, {}), dict, f'"{key}"', 'an object with a key for each step, from "0"')
    for step in found:
        if not _STEP_KEY.fullmatch(step) or (steps is not None and int(step) >= steps):
            raise InputError(f'"{key}" has the step {quote(step)}; use the numbers of the steps of "text", from "0".')
    return {int(step): value for step, value in found.items()}


def _timelines(fields: dict[str, Any], names: list[str], steps: int) -> tuple[Timeline, ...]:
    ingredients = _by_step(fields, "ingredients", steps)
    events: dict[tuple[int, str], list[tuple[int, str]]] = {}
    for step, effects in sorted(_by_step(fields, "events", steps).items()):
        present = expect(ingredients.get(step, []), list, f'step {step} of "ingredients"')
        if wrong := [index for index in present if type(index) is not int or not 0 <= index < len(names)]:
            raise InputError(
                f'step {step} has the ingredient {quote(wrong[0])}; give positions in "ingredient_list", from 0.'
            )
        for attribute, values in expect(effects, dict, f'step {step} of "events"').items():
            listed = [value.strip() for value in strings(values, f"the {attribute} of step {step}") if value.strip()]
            for index in present if listed else ():
                events.setdefault((index, attribute.lower()), []).append((step, listed[0]))
    attributes = dict.fromkeys([*ATTRIBUTES, *(attribute for _, attribute in events)])
    return tuple(
        Timeline(name, attribute, *_course(attribute, steps, tuple(events.get((index, attribute), ()))))
        for index, name in enumerate(names)
        for attribute in attributes
    )


@lru_cache(maxsize=1 << 12)  # Most of the corpus's timelines repeat, and so share their states.
def _course(attribute: str, steps: int, events: tuple[tuple[int, str], ...]) -> tuple[Any, Any]:
    timeline = Timeline.from_values("", attribute, held_values(UNKNOWN, dict(events), steps))
    return timeline.states, timeline.transitions
