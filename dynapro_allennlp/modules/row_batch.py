"""Rows padded into tensors."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch

from dynapro_allennlp.dataset_readers.passages import Passage, Row
from dynapro_allennlp.framework.batching import padded
from dynapro_allennlp.procedure.labels import IGNORED


class RowBatch(NamedTuple):
    words: torch.Tensor  # (rows, words, dim)
    word_steps: torch.Tensor  # (rows, words), -1 for padding
    mentions: torch.Tensor  # (rows, words)
    places: torch.Tensor  # (rows, words, widths)
    step_mask: torch.Tensor  # (rows, steps)
    labels: torch.Tensor  # (rows, steps + 1, attributes, 3), or empty

    @classmethod
    def of(cls, rows: Sequence[Row], words: torch.Tensor, starts: Mapping[Passage, int]) -> "RowBatch":
        """`words` holds the vectors of many passages, each from its index in `starts`."""
        steps = np.array([len(row.passage.window.steps) for row in rows])
        width = max(len(row.mentions) for row in rows)
        positions = np.array([starts[row.passage] for row in rows])[:, None] + np.arange(width)
        labels = [row.labels for row in rows if row.labels is not None]
        index, *tensors = (
            torch.from_numpy(array).to(words.device)
            for array in (
                positions.clip(max=len(words) - 1),
                padded([row.passage.word_steps for row in rows], -1),
                padded([row.mentions for row in rows], 0),
                padded([row.passage.places for row in rows], 0),
                np.arange(steps.max()) < steps[:, None],
                padded(labels, IGNORED) if labels else np.zeros(0, dtype=np.int64),
            )
        )
        return cls(torch.nn.functional.embedding(index, words), *tensors)

    @property
    def word_mask(self) -> torch.Tensor:
        return self.word_steps >= 0

    @property
    def best_mentions(self) -> torch.Tensor:
        """(rows, words): the surest mentions of each row's entity, or every word where it has none."""
        return (self.mentions == self.mentions.amax(1, keepdim=True)) & self.word_mask

    @property
    def first_mention_step(self) -> torch.Tensor:
        """(rows, 1)"""
        return self.word_steps.gather(1, self.best_mentions.byte().argmax(1, keepdim=True))


def mean_where(selected: torch.Tensor, vectors: torch.Tensor) -> torch.Tensor:
    """(rows, sets, words) and (rows, words, dim) to (rows, sets, dim). An empty set gives zeros."""
    return (selected / selected.sum(-1, keepdim=True).clamp(min=1)) @ vectors
