"""A property of an entity that a step can change."""

from collections.abc import Sequence
from dataclasses import dataclass

LOCATION = "location"


@dataclass(frozen=True)
class Attribute:
    """Its values are the `classes` or, with none given, spans of the text. `question` holds `{entity}`."""

    name: str
    question: str
    classes: Sequence[str] = ()

    @property
    def is_place(self) -> bool:
        """Whether it is location, with spans for values."""
        return self.name == LOCATION and not self.classes

    def ask(self, entity: str) -> str:
        return self.question.replace("{entity}", entity)
