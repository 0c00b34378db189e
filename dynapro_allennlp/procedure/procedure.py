"""A procedure: its steps, its entities and, once labelled or tracked, their timelines."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import NamedTuple

from dynapro_allennlp.errors import InputError, Origin, quote
from dynapro_allennlp.procedure.attribute import LOCATION
from dynapro_allennlp.procedure.timeline import Timeline

# Far above any real procedure: a long lab protocol has 15,000 characters.
LIMITS = {"characters": 500_000, "steps": 10_000, "entities": 2_000, "entities times steps": 1_000_000}


def check_size(identifier: str, steps: Sequence[str], entities: int, origin: Origin | None = None) -> None:
    sizes = sum(map(len, steps)), len(steps), entities, entities * len(steps)
    for (unit, limit), size in zip(LIMITS.items(), sizes, strict=True):
        if size > limit:
            raise InputError(
                f"procedure {quote(identifier)} has {size:,} {unit} and the limit is {limit:,}; "
                "split it into smaller procedures.",
                origin,
            )


class Entity(NamedTuple):
    """`name` is kept as it was given, with `;` between aliases."""

    name: str

    @property
    def aliases(self) -> list[str]:
        return [alias.strip() for alias in self.name.split(";") if alias.strip()]


@dataclass(frozen=True, slots=True)
class Procedure:
    """`steps` are empty strings when a file holds timelines and no text. `split` is where a corpus puts it.

    With no `entities`, a model finds them. With no `attributes`, it tracks all that it knows.
    `not_steps` are the headings and lists of supplies of a text that the steps were cut from.
    """

    id: str
    steps: tuple[str, ...]
    entities: tuple[Entity, ...]
    timelines: tuple[Timeline, ...] = ()
    topic: str | None = None
    _: KW_ONLY
    step_offsets: tuple[int, ...] | None = None
    not_steps: tuple[str, ...] = ()
    attributes: tuple[str, ...] = field(default=(), compare=False)
    origin: Origin | None = field(default=None, compare=False)
    split: str | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if not self.steps:
            raise self.error("has no steps; give it at least one")
        check_size(self.id, self.steps, len(self.entities), self.origin)
        for entity in self.entities:
            if not entity.aliases:
                raise self.error(f"has the blank entity {quote(entity.name)}; name it or remove it")
        for timeline in self.timelines:
            if len(timeline.states) != len(self.steps) + 1:
                raise self.error(
                    f"has {len(self.steps)} steps but {len(timeline.states)} states for {quote(timeline.entity)}; "
                    f"give {len(self.steps) + 1}, one before the first step and one after each"
                )

    def error(self, problem: str) -> InputError:
        return InputError(f"procedure {quote(self.id)} {problem}.", self.origin)

    def following(self, names: Sequence[str]) -> "Procedure":
        """With these entities in place of its own, if there are any."""
        return replace(self, entities=tuple(map(Entity, names)), timelines=()) if names else self

    def tracked(self, timelines: Iterable[Timeline]) -> "Procedure":
        """With those of the timelines whose attributes it asks for."""
        asked = (timeline for timeline in timelines if not self.attributes or timeline.attribute in self.attributes)
        return replace(self, timelines=tuple(asked))

    def timelines_of(self, attribute: str) -> list[Timeline]:
        return [timeline for timeline in self.timelines if timeline.attribute == attribute]

    @property
    def labelled(self) -> list[Timeline]:
        """The timelines that have any value."""
        return [timeline for timeline in self.timelines if any(state.value is not None for state in timeline.states)]

    @property
    def locations(self) -> dict[str, Timeline]:
        """The fully labelled location timelines by entity. Of two with one name, the last stands."""
        return {timeline.entity: timeline for timeline in self.timelines_of(LOCATION) if timeline.complete}
