"""A field of several rows, such as one for each entity."""

from collections.abc import Sequence
from typing import Dict, List

import numpy as np
import torch
from allennlp.data.fields import TensorField
from overrides import overrides


class RowsField(TensorField):
    """A batch joins its instances' rows, so one procedure with many does not pad the others."""

    __slots__ = ()

    @classmethod
    def of(cls, rows: Sequence[np.ndarray], padding_value: int = 0) -> "RowsField":
        """From rows that may differ in shape."""
        shape = (max(sizes) for sizes in zip(*(row.shape for row in rows), strict=True))
        table = np.full((len(rows), *shape), padding_value, dtype=rows[0].dtype)
        for index, row in enumerate(rows):
            table[index][tuple(map(slice, row.shape))] = row
        return cls(table, padding_value)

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
