"""What `Tracker` returns: a tracked procedure that answers questions."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from dynapro_allennlp.errors import quote
from dynapro_allennlp.procedure import CREATE, DESTROY, LOCATION, Procedure, Timeline
from dynapro_allennlp.procedure.events import Event, events, events_of
from dynapro_allennlp.procedure.summary import Conversion, Move, Summary, summarize

if TYPE_CHECKING:
    from dynapro_allennlp.procedure.dependencies import Dependency

# Methods import the stemmer and the views when they need them, so that importing this file is instant.


class History:
    """What happens to one entity. Steps count from 1, and step 0 is the start."""

    def __init__(self, entity: str, timelines: dict[str, Timeline]) -> None:
        self.entity = entity
        self.timelines = timelines

    def values(self, attribute: str = LOCATION) -> list[str]:
        """At the start and after each step. `-` means that the entity does not exist, and `?` unknown."""
        return self._timeline(attribute).values

    def after(self, step: int, attribute: str = LOCATION) -> str:
        """Its place, or another attribute's value, after a step. Step -1 is the last."""
        values = self.values(attribute)
        if not -len(values) <= step < len(values):
            raise IndexError(f"there is no step {step}; choose one from 0, the start, to {len(values) - 1}")
        return values[step]

    @property
    def events(self) -> list[Event]:
        """Its creations, moves, destructions and changes, in order."""
        return events(self.timelines.values())

    @property
    def created(self) -> int | None:
        """The first step that creates it, if any does."""
        return self._first(CREATE)

    @property
    def destroyed(self) -> int | None:
        """The first step that destroys it, if any does."""
        return self._first(DESTROY)

    def _first(self, kind: str) -> int | None:
        return next((event.step for event in events_of(self._timeline(LOCATION)) if event.type == kind), None)

    def _timeline(self, attribute: str) -> Timeline:
        if attribute not in self.timelines:
            raise KeyError(f"{quote(attribute)} was not tracked; add it to `attributes`, or use {list(self.timelines)}")
        return self.timelines[attribute]

    def __repr__(self) -> str:
        rows = (f"{name}={timeline.values}" for name, timeline in self.timelines.items())
        return f"History({self.entity!r}, {', '.join(rows)})"


class Result:
    """`result["water"]` is that entity's `History`, in any letter case or number. Iteration gives the entities."""

    def __init__(self, procedure: Procedure) -> None:
        self.procedure = procedure
        self._histories = {entity.name: History(entity.name, {}) for entity in procedure.entities}
        for timeline in procedure.timelines:
            self._histories[timeline.entity].timelines[timeline.attribute] = timeline

    @property
    def id(self) -> str:
        return self.procedure.id

    @property
    def steps(self) -> list[str]:
        return list(self.procedure.steps)

    @property
    def entities(self) -> list[str]:
        return list(self._histories)

    @property
    def unmentioned(self) -> list[str]:
        """The given entities that the text never mentions. Their timelines are guesses."""
        from dynapro_allennlp.procedure.mentions import unmentioned

        return unmentioned(self.procedure)

    @property
    def events(self) -> list[Event]:
        """Every creation, move, destruction and change, in order."""
        return events(self.procedure.timelines)

    @property
    def inputs(self) -> list[str]:
        """The entities that exist at the start and are used up."""
        return self._summary().inputs

    @property
    def outputs(self) -> list[str]:
        """The entities that are created and remain."""
        return self._summary().outputs

    @property
    def moves(self) -> list[Move]:
        return self._summary().moves

    @property
    def conversions(self) -> list[Conversion]:
        """The steps that destroy some entities and create others."""
        return self._summary().conversions

    @property
    def dependencies(self) -> list["Dependency"]:
        """Which step enables which, through which entity and change."""
        from dynapro_allennlp.procedure.dependencies import dependencies

        return dependencies(self.procedure)

    def to_dict(self) -> dict[str, Any]:
        """The record that `dynapro track --format json` writes."""
        from dynapro_allennlp.formats.records import to_record

        return to_record(self.procedure)

    def to_rows(self) -> list[dict[str, Any]]:
        """One row for each state of each timeline, as `pandas.DataFrame` takes them."""
        return [
            {
                "id": self.id,
                "entity": timeline.entity,
                "attribute": timeline.attribute,
                "step": step,
                "transition": timeline.transitions[step - 1].type if step else None,
                "value": state.value,
                "confidence": state.confidence,
            }
            for timeline in self.procedure.timelines
            for step, state in enumerate(timeline.states)
        ]

    def to_html(self) -> str:
        """A whole page that needs no other file."""
        from dynapro_allennlp.views.page import page

        return page(self.procedure)

    def _summary(self) -> Summary:
        return summarize(self.procedure.locations.values())

    def _find(self, name: str) -> History | None:
        from dynapro_allennlp.procedure.mentions import same_entity

        others = (history for known, history in self._histories.items() if same_entity(known, name))
        return self._histories.get(name) or next(others, None)

    def __getitem__(self, entity: str) -> History:
        if history := isinstance(entity, str) and self._find(entity):
            return history
        raise KeyError(f"{quote(entity)} was not tracked; add it to `entities`, or use one of {self.entities}")

    def __contains__(self, entity: object) -> bool:
        return isinstance(entity, str) and self._find(entity) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self._histories)

    def __len__(self) -> int:
        return len(self._histories)

    def __repr__(self) -> str:
        from dynapro_allennlp.views.table import table

        return table(self.procedure).strip("\n")

    def _repr_html_(self) -> str:
        from dynapro_allennlp.views.page import fragment

        return fragment(self.procedure)
