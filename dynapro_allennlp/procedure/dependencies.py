"""Which step enables which, through which entity and change."""

from bisect import bisect_right
from typing import NamedTuple

from dynapro_allennlp.procedure.mentions import whole_mentions
from dynapro_allennlp.procedure.procedure import Entity, Procedure
from dynapro_allennlp.procedure.timeline import NONE
from dynapro_allennlp.procedure.words import Words


class Dependency(NamedTuple):
    step: int
    enables: int
    entity: str
    change: str | None
    before: str
    after: str


def dependencies(procedure: Procedure, words: Words | None = None) -> list[Dependency]:
    """A step that creates, moves or destroys an entity enables the next step that changes or mentions it."""
    words = words or Words(procedure.steps)
    found = []
    for entity, timeline in procedure.locations.items():
        values = timeline.values
        changes = {step: change.type for step, change in enumerate(timeline.transitions, 1) if change.type != NONE}
        mentions = whole_mentions(words, Entity(entity))
        involved = sorted({*changes, *(words.step[span.first] + 1 for span in mentions)})
        for step, change in changes.items():
            following = bisect_right(involved, step)
            if following < len(involved):
                found.append(Dependency(step, involved[following], entity, change, values[step - 1], values[step]))
    return sorted(found, key=lambda dependency: (dependency.step, dependency.enables))
