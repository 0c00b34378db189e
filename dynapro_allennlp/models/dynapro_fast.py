"""The paper's idea in one encoder pass: all that depends on the entity, attribute or step is left to small heads."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, islice
from typing import Any, Dict, List, Optional

import torch
from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model, load_archive
from allennlp.modules import TokenEmbedder
from overrides import overrides

from dynapro_allennlp.dataset_readers.passages import Reading, Row
from dynapro_allennlp.decoding.joint import decode_locations
from dynapro_allennlp.decoding.track import RowEvidence, Track
from dynapro_allennlp.decoding.updates import decode_updates
from dynapro_allennlp.errors import InputError, quote
from dynapro_allennlp.framework.batching import similar_lengths
from dynapro_allennlp.framework.precision import mixed_precision, set_precision
from dynapro_allennlp.metrics.procedure_metric import Outcome
from dynapro_allennlp.models.procedure_model import ProcedureModel
from dynapro_allennlp.modules.branch import Branch, Encoded
from dynapro_allennlp.modules.entity_aware import EntityAwareWords
from dynapro_allennlp.modules.location_head import LocationHead
from dynapro_allennlp.modules.packed_embedder import PackedTransformerEmbedder
from dynapro_allennlp.modules.place_head import PlaceHead
from dynapro_allennlp.modules.row_batch import RowBatch
from dynapro_allennlp.modules.state_encoder import StateEncoder
from dynapro_allennlp.modules.transition_crf import TransitionCrf
from dynapro_allennlp.modules.value_head import ValueHead
from dynapro_allennlp.modules.word_encoder import WordEncoder
from dynapro_allennlp.modules.word_masking import WordMasking
from dynapro_allennlp.procedure import Attribute, Timeline

_WORDS_PER_PASS = 4096


@Model.register("dynapro_fast")
class DynaProFast(ProcedureModel):
    """`branches` groups the attributes' names by the layers that they share. By default all share one set.

    `start_from` is an archive whose weights are taken wherever they fit, attribute by attribute.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        embedder: TokenEmbedder,
        word_encoder: Lazy[WordEncoder],
        entity_aware: Lazy[EntityAwareWords],
        state_encoder: Lazy[StateEncoder],
        transition_crf: Lazy[TransitionCrf],
        place_head: Lazy[PlaceHead],
        value_head: Lazy[ValueHead],
        masking: Optional[WordMasking] = None,
        branches: Optional[List[List[str]]] = None,
        start_from: Optional[str] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        if not isinstance(embedder, PackedTransformerEmbedder):
            raise InputError(f"the embedder is a {type(embedder).__name__}; use the type 'packed_transformer_encoder'.")
        names = [attribute.name for attribute in self.labels.attributes]
        branches = [list(map(str, group)) for group in branches or [names]]
        if sorted(chain(*branches)) != sorted(names):
            raise InputError(f"the branches are {quote(branches)}; name each of {quote(names)} once.")
        self._branch_of = {name: index for index, group in enumerate(branches) for name in group}
        self._masking = masking
        self.embedder = embedder
        self.word_encoder = word_encoder.construct(input_dim=embedder.get_output_dim())
        dim = self.word_encoder.dim

        def head(attribute: Attribute) -> torch.nn.Module:
            if attribute.is_place:
                return LocationHead(transition_crf.construct(dim=dim), place_head.construct(dim=dim))
            values = value_head.construct(dim=dim, classes=len(attribute.classes))
            values.span_head = None if attribute.classes else place_head.construct(dim=dim)
            return values

        self.branches = torch.nn.ModuleList(
            Branch(entity_aware.construct(dim=dim), state_encoder.construct(dim=dim)) for _ in branches
        )
        self.heads: Any = torch.nn.ModuleList(map(head, self.labels.attributes))
        if start_from:
            self._take_weights(load_archive(start_from).model, branches)

    def _take_weights(self, source: Any, branches: list[list[str]]) -> None:
        """A branch of new attributes starts as the source's first, which has learnt to follow an entity."""
        pairs = [(self.embedder, source.embedder), (self.word_encoder, source.word_encoder)]
        for branch, group in zip(self.branches, branches, strict=True):
            known = (source._branch_of[name] for name in group if name in source._branch_of)
            pairs.append((branch, source.branches[next(known, 0)]))
        heads = {
            (old.name, *old.classes): head for old, head in zip(source.labels.attributes, source.heads, strict=True)
        }
        for attribute, head in zip(self.labels.attributes, self.heads, strict=True):
            if same := heads.get((attribute.name, *attribute.classes)):
                pairs.append((head, same))
        for ours, theirs in pairs:
            ours.load_state_dict(theirs.state_dict())

    @overrides
    def prepare_for_prediction(self, precision: str) -> str:
        self.embedder.merge_adapters()
        return set_precision(self.embedder, precision)

    @overrides(check_signature=False)
    def forward(self, readings: list[Reading]) -> Dict[str, Any]:
        rows = [row for reading in readings for row in reading.rows]
        labelled = all(row.labels is not None for row in rows)
        losses = []
        # For each attribute, by row.
        evidence: list[dict[int, RowEvidence]] = [{} for _ in self.heads]
        with mixed_precision(next(self.heads.parameters()).device, enabled=self.training):
            for indices, batch in self._row_batches(rows):
                branches: list[Encoded] = [branch(batch) for branch in self.branches]
                for number, (attribute, head) in enumerate(zip(self.labels.attributes, self.heads, strict=True)):
                    encoded = branches[self._branch_of[attribute.name]]
                    if labelled:
                        losses.append(head.loss(encoded, batch.labels[:, :, number]))
                    if not self.training:
                        arrays = (tensor.detach().cpu().numpy() for tensor in head.evidence(encoded))
                        evidence[number].update(zip(indices, map(RowEvidence, *arrays), strict=True))
        output: dict[str, Any] = {"loss": torch.stack(losses).sum() / len(rows)} if labelled else {}
        if not self.training:
            decoded = (
                self._timelines(readings, *parts)
                for parts in zip(self.labels.attributes, self.heads, evidence, strict=True)
            )
            by_entity = zip(*decoded, strict=True)
            output["procedures"] = self._report(
                [
                    Outcome(
                        replace(procedure, timelines=tuple(chain(*islice(by_entity, len(procedure.entities))))),
                        procedure,
                    )
                    for procedure, *_ in readings
                ]
            )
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

    @staticmethod
    def _timelines(
        readings: list[Reading], attribute: Attribute, head: LocationHead | ValueHead, evidence: dict[int, RowEvidence]
    ) -> list[Timeline]:
        """One attribute's timeline for every entity of every reading, in order."""
        in_order = (evidence[index] for index in range(len(evidence)))
        tracks = []
        for reading in readings:
            by_entity = defaultdict(list)
            for row in reading.rows:
                by_entity[row.entity].append((row, next(in_order)))
            tracks += [Track(reading, attribute, rows) for rows in by_entity.values()]
        if isinstance(head, LocationHead):
            return decode_locations(tracks, head.transition_crf)
        return [decode_updates(track, head.eagerness) for track in tracks]
