"""The paper's p = (E, A, T). Imports neither torch nor AllenNLP."""

from dynapro_allennlp.procedure.attribute import LOCATION, Attribute
from dynapro_allennlp.procedure.procedure import Entity, Procedure
from dynapro_allennlp.procedure.timeline import (
    CHANGE,
    CREATE,
    DESTROY,
    MOVE,
    NONE,
    NOWHERE,
    UNKNOWN,
    State,
    Timeline,
    Transition,
    transition_between,
)

__all__ = [
    "CHANGE",
    "CREATE",
    "DESTROY",
    "LOCATION",
    "MOVE",
    "NONE",
    "NOWHERE",
    "UNKNOWN",
    "Attribute",
    "Entity",
    "Procedure",
    "State",
    "Timeline",
    "Transition",
    "transition_between",
]
