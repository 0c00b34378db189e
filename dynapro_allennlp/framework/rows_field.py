"""A field of several rows, such as one for each entity."""

from typing import Dict, List

import torch
from allennlp.data.fields import TensorField
from overrides import overrides


class RowsField(TensorField):
    """A batch joins its instances' rows, so one procedure with many does not pad the others."""

    __slots__ = ()

    @overrides
    def as_tensor(self, padding_lengths: Dict[str, int]) -> torch.Tensor:
        return super().as_tensor(padding_lengths | {"dimension_0": self.tensor.size(0)})

    @overrides
    def batch_tensors(self, tensor_list: List[torch.Tensor]) -> torch.Tensor:
        return torch.cat(tensor_list)

    @overrides
    def __len__(self) -> int:
        """The length of a row, by which the bucket sampler sorts."""
        return self.tensor.size(-1)
