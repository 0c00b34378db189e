"""Location: a CRF over creations, moves and destructions, and a place for each arrival."""

from collections.abc import Sequence

import torch

from dynapro_allennlp.decoding.joint import decode_locations
from dynapro_allennlp.decoding.track import VALUES_KEPT, Track
from dynapro_allennlp.modules.branch import Encoded
from dynapro_allennlp.modules.place_head import PlaceHead
from dynapro_allennlp.modules.transition_crf import TransitionCrf
from dynapro_allennlp.procedure import Timeline


class LocationHead(torch.nn.Module):
    def __init__(self, transition_crf: TransitionCrf, place_head: PlaceHead) -> None:
        super().__init__()
        self.transition_crf, self.place_head = transition_crf, place_head

    def loss(self, encoded: Encoded, labels: torch.Tensor) -> torch.Tensor:
        places, exists, kinds = labels.unbind(-1)
        scores, mask = self.transition_crf(encoded.states), encoded.batch.step_mask
        return self.transition_crf.loss(scores, mask, exists, kinds[:, 1:]) + self.place_head(encoded).loss(places)

    def evidence(self, encoded: Encoded) -> tuple[torch.Tensor, ...]:
        """The fields of `RowEvidence`, for all rows."""
        return *self.transition_crf(encoded.states), *self.place_head(encoded).likeliest(VALUES_KEPT)

    def decode(self, tracks: Sequence[Track]) -> list[Timeline]:
        return decode_locations(tracks, self.transition_crf)
