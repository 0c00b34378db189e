"""Cuts a long procedure into overlapping windows of whole steps."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple


class Window(NamedTuple):
    """A window reads `steps`, and answers for `own`. Each step is one window's own. Steps count from 0."""

    steps: range
    own: range


def windows(sizes: Sequence[int], budget: int) -> list[Window]:
    """Each holds steps of at most `budget` in total size, or one larger step. Neighbours share up to a third."""
    offsets = [0, *accumulate(sizes)]
    reads = []
    start = end = 0
    while end < len(sizes):
        end = max(bisect_right(offsets, offsets[start] + budget) - 1, start + 1)
        reads.append(range(start, end))
        # The next window reaches back as far as it can while it still has room for a new step.
        earliest = max(offsets[end] - budget // 3, offsets[min(end + 1, len(sizes))] - budget)
        start = min(max(bisect_left(offsets, earliest), start + 1), end)
    # Shared steps are split in the middle, so that each has context on both sides.
    cuts = [0, *((earlier.stop + later.start + 1) // 2 for earlier, later in pairwise(reads)), len(sizes)]
    return [Window(steps, range(*own)) for steps, own in zip(reads, pairwise(cuts), strict=True)]
