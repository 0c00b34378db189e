"""Tracks what happens to each entity at each step of a procedure.

    result = Tracker.load().track("Roots absorb water. It rises to the leaves.")

The import hook loads this file whenever Python starts, so it imports nothing until a name is asked for.
"""

__all__ = ["History", "InputError", "Result", "Tracker"]
_HOMES = {"History": "result", "InputError": "errors", "Result": "result", "Tracker": "tracker"}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dynapro_allennlp.errors import InputError
    from dynapro_allennlp.result import History, Result
    from dynapro_allennlp.tracker import Tracker


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(__import__(f"{__name__}.{_HOMES[name]}", fromlist=[name]), name)
