"""Groups sequences so that little of a batch is padding, and pads them."""

from collections.abc import Iterator, Sequence

import numpy as np


def similar_lengths(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices, longest first, in groups whose padded size is within `budget`. A longer sequence goes alone."""
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    start = 0
    while start < len(order):
        size = max(budget // max(lengths[order[start]], 1), 1)
        yield order[start : start + size]
        start += size


def padded(rows: Sequence[np.ndarray], value: int) -> np.ndarray:
    """Stacks arrays that differ in the length of their first dimension."""
    if not rows[0].ndim:
        return np.stack(rows)
    table = np.full((len(rows), max(map(len, rows)), *rows[0].shape[1:]), value, dtype=rows[0].dtype)
    for index, row in enumerate(rows):
        table[index, : len(row)] = row
    return table
