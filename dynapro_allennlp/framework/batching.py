"""Groups sequences so that little of a batch is padding."""

from collections.abc import Iterator, Sequence


def similar_lengths(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices, longest first, in groups whose padded size is within `budget`. A longer sequence goes alone."""
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    start = 0
    while start < len(order):
        size = max(budget // max(lengths[order[start]], 1), 1)
        yield order[start : start + size]
        start += size
