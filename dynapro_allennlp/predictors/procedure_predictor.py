"""The one predictor for all our models."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import List

from allennlp.common.util import JsonDict
from allennlp.data import DatasetReader, Instance
from allennlp.predictors import Predictor
from more_itertools import constrained_batches
from overrides import overrides

from dynapro_allennlp.errors import InputError
from dynapro_allennlp.formats.records import from_record, to_record
from dynapro_allennlp.models.procedure_model import ProcedureModel
from dynapro_allennlp.procedure import Procedure

BATCH_SIZE = 256
_BATCH_WEIGHT = 100_000  # Characters and states, so that a batch of long procedures holds fewer.


@Predictor.register("dynapro")
class ProcedurePredictor(Predictor):
    """`precision` is `auto`, `fp32`, `bf16` or `int8`. A `frozen` model is changed in place, and cannot be trained."""

    def __init__(
        self, model: ProcedureModel, dataset_reader: DatasetReader, frozen: bool = True, precision: str = "auto"
    ) -> None:
        super().__init__(model, dataset_reader, frozen)
        self.precision = model.prepare_for_prediction(precision) if frozen else "fp32"
        self.attributes = tuple(attribute.name for attribute in model.labels.attributes)

    def track(
        self, procedures: Iterable[Procedure | InputError], batch_size: int = BATCH_SIZE
    ) -> Iterator[Procedure | InputError]:
        """Streams results in the order of the input. What cannot be tracked gives its error in its place."""
        for group in constrained_batches(procedures, _BATCH_WEIGHT, batch_size, _weight, strict=False):
            batch = [self._instance_or_error(procedure) for procedure in group]
            tracked = iter(self._track_or_errors([item for item in batch if isinstance(item, Instance)]))
            yield from (next(tracked) if isinstance(item, Instance) else item for item in batch)

    @overrides
    def predict_instance(self, instance: Instance) -> JsonDict:
        return self.predict_batch_instance([instance])[0]

    @overrides
    def predict_batch_instance(self, instances: List[Instance]) -> List[JsonDict]:
        return [to_record(procedure) for procedure in self._track(instances)]

    @overrides
    def _json_to_instance(self, json_dict: JsonDict) -> Instance:
        return self._instance(from_record(json_dict))

    def _instance(self, procedure: Procedure) -> Instance:
        if not (procedure.entities or self._model.finds_entities):
            raise procedure.error(
                'has no entities, and this model cannot find them; list them, as in "entities": ["water"] or -e water'
            )
        return self._dataset_reader.text_to_instance(replace(procedure, timelines=()))

    def _instance_or_error(self, procedure: Procedure | InputError) -> Instance | InputError:
        try:
            return procedure if isinstance(procedure, InputError) else self._instance(procedure)
        except InputError as error:
            return error

    def _track_or_errors(self, instances: list[Instance]) -> Sequence[Procedure | InputError]:
        """A procedure in which too many entities are found must not spoil its batch."""
        try:
            return self._track(instances)
        except InputError as error:
            return [error] if len(instances) == 1 else [self._track_or_errors([one])[0] for one in instances]

    def _track(self, instances: list[Instance]) -> list[Procedure]:
        outputs: list[JsonDict] = self._model.forward_on_instances(instances) if instances else []
        return [output["procedures"] for output in outputs]


def _weight(procedure: Procedure | InputError) -> int:
    if isinstance(procedure, InputError):
        return 1
    return sum(map(len, procedure.steps)) + len(procedure.steps) * len(procedure.entities)
