"""A procedure as one JSON object, in our keys, ProPara's or npn-Cooking's."""

from difflib import get_close_matches
from functools import cache
from typing import Any

from dynapro_allennlp.errors import InputError, Origin, quote
from dynapro_allennlp.formats.fields import expect, identifier, string, strings
from dynapro_allennlp.formats.recipes import from_recipe, is_recipe
from dynapro_allennlp.formats.text import split_steps
from dynapro_allennlp.procedure import LOCATION, Entity, Procedure, State, Timeline, Transition
from dynapro_allennlp.procedure.dependencies import dependencies
from dynapro_allennlp.procedure.mentions import unmentioned
from dynapro_allennlp.procedure.summary import summarize
from dynapro_allennlp.procedure.words import Words

_PROPARA_KEYS = {"para_id": "id", "sentence_texts": "steps", "participants": "entities"}


def from_record(record: Any, default_id: str = "1", origin: Origin | None = None) -> Procedure:
    try:
        return _from_record(record, default_id, origin)
    except InputError as error:
        raise InputError(error.problem, origin) from None


def _from_record(record: Any, default_id: str, origin: Origin | None) -> Procedure:
    fields = {
        _PROPARA_KEYS.get(name := key.strip().lower(), name): value
        for key, value in expect(record, dict, "a record").items()
        if value is not None
    }
    if is_recipe(fields):
        return from_recipe(fields, default_id, origin)
    steps, offsets, not_steps = _steps(fields)
    timelines = [_timeline(item) for item in expect(fields.get("timelines", []), list, '"timelines"')]
    if not fields.keys() & {"entities", "timelines"} and (near := get_close_matches("entities", fields, 1, 0.7)):
        raise InputError(f'the record has the key {quote(near[0])} and no "entities"; rename it.')
    names = strings(fields.get("entities", []), '"entities"')
    if "states" in fields:
        grid = expect(fields["states"], list, '"states"', "a list with one row for each entity")
        if len(grid) != len(names):
            raise InputError(f'"states" has {len(grid)} rows for {len(names)} entities; give one row for each.')
        timelines += [_timeline({"entity": name, "states": row}) for name, row in zip(names, grid, strict=True)]
    listed = set(names)
    unlisted = list(dict.fromkeys(timeline.entity for timeline in timelines if timeline.entity not in listed))
    if unlisted and "entities" in fields:
        raise InputError(f'{quote(unlisted[0])} has a timeline but is not among the "entities"; add it there.')
    return Procedure(
        id=identifier(fields.get("id", default_id)),
        steps=steps,
        entities=tuple(map(Entity, names + unlisted)),
        timelines=tuple(timelines),
        topic=string(fields["topic"], '"topic"') if "topic" in fields else None,
        step_offsets=offsets,
        not_steps=not_steps,
        origin=origin,
    )


def _steps(fields: dict[str, Any]) -> tuple[tuple[str, ...], tuple[int, ...] | None, tuple[str, ...]]:
    if "steps" in fields:
        return tuple(strings(fields["steps"], '"steps"')), None, ()
    if "text" in fields:
        return split_steps(string(fields["text"], '"text"'))
    raise InputError(f'the record has the keys {quote(list(fields))} but no "steps" or "text"; add one of them.')


def _timeline(item: Any) -> Timeline:
    """Transitions are never read: they follow from the states, so a corrected prediction needs only those."""
    item = expect(item, dict, "a timeline", 'an object with "entity" and "states"')
    entity = string(item.get("entity"), 'a timeline\'s "entity"')
    states = expect(item.get("states"), list, f'"states" of {quote(entity)}')
    values = [state.get("value", state) if isinstance(state, dict) else state for state in states]
    for value in values:
        if value is not None and not string(value, f"a state of {quote(entity)}").strip():
            raise InputError(f'{quote(entity)} has a blank state; write "?" for unknown or null for unlabelled.')
    attribute = string(item.get("attribute", LOCATION), 'a timeline\'s "attribute"').strip().lower()
    if not attribute:
        raise InputError(f'{quote(entity)} has a blank "attribute"; name it, or leave it out for location.')
    return Timeline.from_values(entity, attribute, (value and value.strip() for value in values))


def to_labelled_record(procedure: Procedure) -> dict[str, Any]:
    """Only what a person writes by hand."""
    timelines = [
        {
            "entity": timeline.entity,
            "attribute": timeline.attribute,
            "states": [state.value for state in timeline.states],
        }
        for timeline in procedure.timelines
    ]
    entities = [entity.name for entity in procedure.entities]
    record = {"id": procedure.id, "topic": procedure.topic, "steps": procedure.steps, "entities": entities}
    return _present(record | {"timelines": timelines})


def to_record(procedure: Procedure, read_only: bool = False) -> dict[str, Any]:
    """In a `read_only` record equal states are one object, which saves most of a long procedure's memory."""
    fields: Any = cache(_fields) if read_only else _fields
    summary, words = summarize(procedure.locations.values()), Words(procedure.steps)
    record = {
        "id": procedure.id,
        "topic": procedure.topic,
        "steps": list(procedure.steps),
        "step_offsets": procedure.step_offsets and list(procedure.step_offsets),
        "not_steps": list(procedure.not_steps) or None,
        "unmentioned": unmentioned(procedure, words) or None,
        "timelines": [
            {
                "entity": timeline.entity,
                "attribute": timeline.attribute,
                "states": list(map(fields, timeline.states)),
                "transitions": list(map(fields, timeline.transitions)),
            }
            for timeline in procedure.timelines
        ],
        "inputs": summary.inputs,
        "outputs": summary.outputs,
        "conversions": [
            {"destroyed": list(destroyed), "created": list(created), "locations": list(locations), "step": step}
            for destroyed, created, locations, step in summary.conversions
        ],
        "moves": [move._asdict() for move in summary.moves],
        "dependencies": [dependency._asdict() for dependency in dependencies(procedure, words)],
    }
    return _present(record)


def _fields(item: State | Transition) -> dict[str, Any] | None:
    return _present(item._asdict()) or None


def _present(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}
