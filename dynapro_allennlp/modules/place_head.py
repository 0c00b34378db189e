"""Which span is an attribute's value at the start, and which each step would give it. For location, the place."""

from typing import NamedTuple

import torch
from allennlp.common import FromParams
from overrides import overrides
from torch.nn.functional import pad

from dynapro_allennlp.dataset_readers.passages import MAX_PLACE_WORDS
from dynapro_allennlp.modules.branch import Encoded
from dynapro_allennlp.procedure.labels import IGNORED

_STEPS_BACK, _STEPS_AHEAD = 6, 4  # Farther steps share one bias.
_UNKNOWN_PRIOR = 4.0  # At first, unknown is as likely as some fifty spans together.


class Places(NamedTuple):
    """Probabilities over the candidates: unknown first, then each span, by start and then width."""

    spans: torch.Tensor  # (rows, states, candidates)
    numbers: torch.Tensor  # (rows, 1, candidates): which place each candidate names
    totals: torch.Tensor  # (rows, states, places): summed over the spans that name the same place

    def loss(self, labels: torch.Tensor) -> torch.Tensor:
        """Any span that names the gold place is right."""
        chances = self.totals.gather(-1, labels.clamp(min=0)[..., None])[..., 0]
        return -((chances + 1e-12).log() * (labels != IGNORED)).sum()

    def likeliest(self, count: int) -> tuple[torch.Tensor, torch.Tensor]:
        """(rows, states, count) each: the likeliest places' probabilities, and the best candidate for each."""
        chances, places = pad(self.totals, (0, count)).topk(count)
        candidates = (self.spans[:, :, None] * (self.numbers[:, :, None] == places[..., None])).argmax(-1)
        return chances, candidates


class PlaceHead(torch.nn.Module, FromParams):
    """A span's score is that of its first word, its last word, its width and its distance in steps."""

    def __init__(self, dim: int, key_dim: int, dropout: float) -> None:
        super().__init__()
        self._parts = [2 * key_dim, 1, MAX_PLACE_WORDS, _STEPS_BACK + 1 + _STEPS_AHEAD]
        self.dropout = torch.nn.Dropout(dropout)
        self.keys = torch.nn.Sequential(
            torch.nn.Linear(dim, dim), torch.nn.GELU(), torch.nn.Linear(dim, 2 * key_dim + 2)
        )
        self.start_query, self.step_query = (torch.nn.Linear(dim, sum(self._parts)) for _ in range(2))

    @overrides(check_signature=False)
    def forward(self, encoded: Encoded) -> Places:
        words, states, batch = encoded
        states = self.dropout(states)
        asked = torch.cat([self.start_query(states[:, :1]), self.step_query(states[:, 1:])], 1)
        queries, unknown, by_width, by_distance = asked.split(self._parts, -1)
        # (rows, states, words) each. A key's last number is its word's score whatever the state.
        first, last = (
            (query @ key[..., :-1].transpose(1, 2)).float() / query.size(-1) ** 0.5 + key[..., -1][:, None]
            for query, key in zip(queries.chunk(2, -1), self.keys(self.dropout(words)).chunk(2, -1), strict=True)
        )
        # The starting place is named near the first mention, and any other near its own step. (rows, states)
        anchors = torch.cat([batch.first_mention_step, batch.step_mask.cumsum(1) - 1], 1)
        distances = (batch.word_steps[:, None] - anchors[..., None]).clamp(-_STEPS_BACK, _STEPS_AHEAD) + _STEPS_BACK
        # (rows, states, words, widths)
        scores = (
            (first + 2 * by_distance.float().gather(-1, distances))[..., None]
            + pad(last, (0, MAX_PLACE_WORDS - 1)).unfold(-1, MAX_PLACE_WORDS, 1)
            + 2 * by_width[:, :, None]
        ).masked_fill(batch.places[:, None] == 0, -torch.inf)
        spans = torch.cat([unknown.float() + _UNKNOWN_PRIOR, scores.flatten(2)], -1).softmax(-1)
        numbers = pad(batch.places.flatten(1), (1, 0))[:, None]
        return Places(spans, numbers, torch.zeros_like(spans).scatter_add(2, numbers.expand_as(spans), spans))
