"""The one predictor for all our models."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import List

from allennlp.common.util import JsonDict
from allennlp.data import Instance
from allennlp.predictors import Predictor
from more_itertools import chunked
from overrides import overrides

from dynapro_allennlp.errors import InputError
from dynapro_allennlp.formats.records import from_record, to_record
from dynapro_allennlp.procedure import Procedure

BATCH_SIZE = 32


@Predictor.register("dynapro")
class ProcedurePredictor(Predictor):
    def track(
        self, procedures: Iterable[Procedure | InputError], batch_size: int = BATCH_SIZE
    ) -> Iterator[Procedure | InputError]:
        """Streams results in the order of the input. What cannot be tracked gives its error in its place."""
        for batch in chunked(map(self._instance_or_error, procedures), batch_size):
            tracked = iter(self._track([item for item in batch if isinstance(item, Instance)]))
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
        return self._dataset_reader.text_to_instance(replace(procedure, timelines=()))

    def _instance_or_error(self, procedure: Procedure | InputError) -> Instance | InputError:
        try:
            return procedure if isinstance(procedure, InputError) else self._instance(procedure)
        except InputError as error:
            return error

    def _track(self, instances: list[Instance]) -> list[Procedure]:
        outputs: list[JsonDict] = self._model.forward_on_instances(instances) if instances else []
        return [output["procedures"] for output in outputs]
