"""A trained model in three lines of Python."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from dynapro_allennlp import bundled
from dynapro_allennlp.errors import InputError, Origin, quote, require_archive
from dynapro_allennlp.procedure import LOCATION, Procedure
from dynapro_allennlp.result import Result

if TYPE_CHECKING:
    from dynapro_allennlp.predictors.procedure_predictor import ProcedurePredictor

Source = str | Sequence[str] | Mapping[str, Any]
Names = str | Iterable[str] | None
ALL = "all"


class Tracker:
    """Tells what happens to each entity at each step of a procedure. Threads may share one.

    `attributes` lists what the model can track.
    """

    def __init__(self, predictor: "ProcedurePredictor", by_default: Sequence[str] = ()) -> None:
        self._predictor = predictor
        self.attributes = predictor.attributes
        self._by_default = tuple(by_default or self.attributes)

    @classmethod
    def load(
        cls, path: str | os.PathLike[str] | None = None, *, precision: str = "auto", cuda_device: int = -1
    ) -> "Tracker":
        """The bundled model, or the one in an archive. The bundled model downloads its encoder the first time.

        `precision` is `auto`, `fp32`, `bf16` or `int8`. `cuda_device` is a GPU's number, or -1 for the CPU.
        """
        archive = os.fspath(bundled.ARCHIVE if path is None else path)
        require_archive(archive)
        from dynapro_allennlp.predictors.loading import load_predictor  # Imports torch and AllenNLP.

        return cls(load_predictor(archive, precision, cuda_device), [LOCATION] if path is None else [])

    def track(self, text: Source, entities: Names = None, attributes: Names = None) -> Result:
        """Tracks a text, a list of steps, or a record such as `{"text": ..., "entities": [...]}`.

        With no `entities`, the model finds them. `attributes` are some of `self.attributes`, or `"all"`. By default
        the bundled model tracks location, and any other model all that it knows. Bad input raises `InputError`.
        """
        (result,) = self.track_procedures([_procedure(text, entities, 1, None)], attributes)
        if isinstance(result, InputError):
            raise result
        return Result(result)

    def track_many(
        self, texts: Iterable[Source], entities: Names = None, attributes: Names = None
    ) -> Iterator[Result | InputError]:
        """As `track`, for a stream of any length. It reads a batch ahead, and keeps the order.

        A bad item does not end the stream: its `InputError` is yielded in its place.
        """
        if isinstance(texts, str | Mapping):
            raise InputError("`track_many` was given one procedure; use `track`, or put it in a list.")
        names = _listed(entities)
        procedures = (_procedure(text, names, n, Origin("texts", n)) for n, text in enumerate(texts, 1))
        results = self.track_procedures(procedures, attributes)
        return (result if isinstance(result, InputError) else Result(result) for result in results)

    def track_procedures(
        self, procedures: Iterable[Procedure | InputError], attributes: Names = None
    ) -> Iterator[Procedure | InputError]:
        """The stream beneath `track_many`, for procedures that are already read."""
        asked = tuple(name.strip().lower() for name in _listed(attributes)) or self._by_default
        if unknown := [name for name in asked if name not in (*self.attributes, ALL)]:
            raise InputError(
                f"this model has no attribute {quote(unknown[0])}; choose from {', '.join(self.attributes)}, or {ALL}."
            )
        asked = asked if set(asked) <= set(self.attributes) else self.attributes
        return self._predictor.track(
            p if isinstance(p, InputError) else replace(p, attributes=asked) for p in procedures
        )

    def __repr__(self) -> str:
        return f"Tracker(attributes={list(self.attributes)}, precision={self._predictor.precision!r})"


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(() if names is None else names)


def _procedure(source: Source, entities: Names, number: int, origin: Origin | None) -> Procedure | InputError:
    from dynapro_allennlp.formats.fields import strings
    from dynapro_allennlp.formats.records import from_record

    record: dict[str, Any] = {"text": source}
    if isinstance(source, Mapping):
        record = dict(source)
    elif isinstance(source, list | tuple):
        record = {"steps": list(source)}
    try:
        return from_record(record, str(number), origin).following(strings(_listed(entities), "`entities`"))
    except InputError as error:
        return error
