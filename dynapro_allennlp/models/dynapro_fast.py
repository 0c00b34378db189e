"""The paper's idea in one encoder pass: all that depends on the entity or the step is left to small heads."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, islice
from typing import Any, Dict, Optional

import torch
from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.modules import TokenEmbedder
from overrides import overrides

from dynapro_allennlp.dataset_readers.passages import Reading, Row
from dynapro_allennlp.decoding.joint import PLACES_KEPT, RowEvidence, Track, decode
from dynapro_allennlp.errors import InputError
from dynapro_allennlp.framework.batching import similar_lengths
from dynapro_allennlp.framework.precision import mixed_precision, set_precision
from dynapro_allennlp.metrics.procedure_metric import Outcome
from dynapro_allennlp.models.procedure_model import ProcedureModel
from dynapro_allennlp.modules.entity_aware import EntityAwareWords
from dynapro_allennlp.modules.packed_embedder import PackedTransformerEmbedder
from dynapro_allennlp.modules.place_head import PlaceHead
from dynapro_allennlp.modules.row_batch import RowBatch
from dynapro_allennlp.modules.state_encoder import StateEncoder
from dynapro_allennlp.modules.transition_crf import TransitionCrf
from dynapro_allennlp.modules.word_encoder import WordEncoder
from dynapro_allennlp.modules.word_masking import WordMasking

_WORDS_PER_PASS = 4096


@Model.register("dynapro_fast")
class DynaProFast(ProcedureModel):
    def __init__(
        self,
        vocab: Vocabulary,
        embedder: TokenEmbedder,
        word_encoder: Lazy[WordEncoder],
        entity_aware: Lazy[EntityAwareWords],
        state_encoder: Lazy[StateEncoder],
        transition_crf: Lazy[TransitionCrf],
        place_head: Lazy[PlaceHead],
        masking: Optional[WordMasking] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        if not isinstance(embedder, PackedTransformerEmbedder):
            raise InputError(f"the embedder is a {type(embedder).__name__}; use the type 'packed_transformer_encoder'.")
        self.embedder = embedder
        self.word_encoder = word_encoder.construct(input_dim=embedder.get_output_dim())
        dim = self.word_encoder.dim
        self.entity_aware = entity_aware.construct(dim=dim)
        self.state_encoder = state_encoder.construct(dim=dim)
        self.transition_crf = transition_crf.construct(dim=dim)
        self.place_head = place_head.construct(dim=dim)
        self._masking = masking

    @overrides
    def prepare_for_prediction(self, precision: str) -> str:
        self.embedder.merge_adapters()
        return set_precision(self.embedder, precision)

    @overrides(check_signature=False)
    def forward(self, readings: list[Reading]) -> Dict[str, Any]:
        rows = [row for reading in readings for row in reading.rows]
        labelled = any(reading.procedure.timelines for reading in readings)
        losses = []
        evidence: dict[int, RowEvidence] = {}
        with mixed_precision(self.transition_crf.incoming.device, enabled=self.training):
            for indices, batch in self._row_batches(rows):
                words = self.entity_aware(batch)
                states = self.state_encoder(words, batch)
                scores, places = self.transition_crf(states), self.place_head(states, words, batch)
                if labelled:
                    losses.append(
                        self.transition_crf.loss(scores, batch.step_mask, batch.exists_labels, batch.transition_labels)
                        + places.loss(batch.place_labels)
                    )
                if not self.training:
                    arrays = (tensor.detach().cpu().numpy() for tensor in (*scores, *places.likeliest(PLACES_KEPT)))
                    evidence |= {index: RowEvidence(*parts) for index, *parts in zip(indices, *arrays, strict=True)}
        output: dict[str, Any] = {"loss": torch.stack(losses).sum() / len(rows)} if labelled else {}
        if not self.training:
            output["procedures"] = self._report(self._decode(readings, (evidence[i] for i in range(len(rows)))))
        return output

    def _row_batches(self, rows: Sequence[Row]) -> Iterator[tuple[list[int], RowBatch]]:
        """Encodes each passage that a row needs, once, and gives the rows in groups of like length."""
        passages = list(dict.fromkeys(row.passage for row in rows))
        starts = dict(zip(passages, accumulate((len(passage.words) for passage in passages), initial=0), strict=False))
        if self.training and self._masking:
            passages = self._masking(passages, rows)
        words = self.word_encoder(self.embedder, passages)
        for indices in similar_lengths([len(row.mentions) for row in rows], _WORDS_PER_PASS):
            yield indices, RowBatch.of([rows[index] for index in indices], words, starts)

    def _decode(self, readings: list[Reading], evidence: Iterator[RowEvidence]) -> list[Outcome]:
        tracks = []
        for reading in readings:
            by_entity = defaultdict(list)
            for row in reading.rows:
                by_entity[row.entity].append((row, next(evidence)))
            tracks += [Track(reading, entity, rows) for entity, rows in by_entity.items()]
        timelines = iter(decode(tracks, self.transition_crf))
        return [
            Outcome(replace(procedure, timelines=tuple(islice(timelines, len(procedure.entities)))), procedure)
            for procedure, *_ in readings
        ]
