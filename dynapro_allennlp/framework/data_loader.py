"""Gives every worker the same number of batches. AllenNLP ends an epoch when the first worker runs out."""

from collections.abc import Iterator
from itertools import repeat

import torch.distributed as dist
from allennlp.common.util import is_distributed
from allennlp.data import DataLoader, TensorDict, Vocabulary
from allennlp.data.data_loaders import MultiProcessDataLoader
from overrides import overrides

from dynapro_allennlp.errors import InputError


class Filler(dict):
    """A worker's last batch again, which the trainer gives no weight."""


@DataLoader.register("even")
class EvenDataLoader(MultiProcessDataLoader):
    data_path: str
    max_instances_in_memory: int | None
    _fillers = 0

    @overrides
    def index_with(self, vocab: Vocabulary) -> None:
        """Every worker calls this once for each loader, in the same order."""
        super().index_with(vocab)
        if is_distributed() and self.max_instances_in_memory is None:
            lengths = [super().__len__()] * dist.get_world_size()
            dist.all_gather_object(lengths, super().__len__())
            if not all(lengths):
                raise InputError(f"{self.data_path} has fewer procedures than there are workers; use fewer workers.")
            self._fillers = max(lengths) - super().__len__()

    @overrides
    def __len__(self) -> int:
        return super().__len__() + self._fillers

    @overrides(check_signature=False)
    def __iter__(self) -> Iterator[TensorDict]:
        batch: TensorDict = {}
        for batch in super().__iter__():
            yield batch
        yield from repeat(Filler(batch), self._fillers)


DataLoader.default_implementation = "even"
