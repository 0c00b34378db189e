"""The paper's idea in one encoder pass: all that depends on the entity, attribute or step is left to small heads."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, islice
from typing import Any, Dict, List, Optional

import numpy as np
import torch
from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model, load_archive
from allennlp.modules import TokenEmbedder
from overrides import overrides

from dynapro_allennlp.dataset_readers.passages import MAX_PLACE_WORDS, Passage, Reading, Row
from dynapro_allennlp.dataset_readers.rows import unlabelled_rows
from dynapro_allennlp.decoding.entities import decode_entities, without_idle_entities
from dynapro_allennlp.decoding.track import RowEvidence, tracks
from dynapro_allennlp.decoding.updates import while_existing
from dynapro_allennlp.errors import InputError, quote
from dynapro_allennlp.framework.batching import similar_lengths
from dynapro_allennlp.framework.precision import mixed_precision, set_precision
from dynapro_allennlp.metrics.procedure_metric import Outcome
from dynapro_allennlp.models.procedure_model import ProcedureModel
from dynapro_allennlp.modules.branch import Branch, Encoded
from dynapro_allennlp.modules.entity_aware import EntityAwareWords
from dynapro_allennlp.modules.entity_finder import EntityFinder
from dynapro_allennlp.modules.location_head import LocationHead
from dynapro_allennlp.modules.packed_embedder import PackedTransformerEmbedder
from dynapro_allennlp.modules.place_head import PlaceHead
from dynapro_allennlp.modules.row_batch import RowBatch
from dynapro_allennlp.modules.state_encoder import StateEncoder
from dynapro_allennlp.modules.transition_crf import TransitionCrf
from dynapro_allennlp.modules.value_head import ValueHead
from dynapro_allennlp.modules.word_encoder import WordEncoder
from dynapro_allennlp.modules.word_masking import WordMasking
from dynapro_allennlp.procedure import LOCATION, Attribute, Procedure
from dynapro_allennlp.procedure.labels import IGNORED

_WORDS_PER_PASS = 4096

Evidence = dict[int, dict[int, RowEvidence]]  # By attribute, and then by row.


@Model.register("dynapro_fast")
class DynaProFast(ProcedureModel):
    """`branches` groups the attributes' names by the layers that they share. By default all share one set.

    `start_from` is an archive whose weights are taken wherever they fit, attribute by attribute.
    `follow_existence` names attributes that are `-` exactly while the location is, and need not learn that anew.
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
        entity_finder: Optional[Lazy[EntityFinder]] = None,
        masking: Optional[WordMasking] = None,
        follow_existence: Optional[List[str]] = None,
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
        if follow_existence and not {LOCATION, *follow_existence} <= set(names):
            raise InputError(f"follow_existence is {quote(follow_existence)}; declare location and each of those.")
        self._branch_of = {name: index for index, group in enumerate(branches) for name in group}
        self._following = set(follow_existence or ()) - {LOCATION}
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
        self.entity_finder: Any = entity_finder and entity_finder.construct(dim=dim)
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
        if self.entity_finder and source.entity_finder:
            pairs.append((self.entity_finder, source.entity_finder))
        for ours, theirs in pairs:
            ours.load_state_dict(theirs.state_dict())

    @overrides
    def prepare_for_prediction(self, precision: str) -> str:
        self.embedder.merge_adapters()
        return set_precision(self.embedder, precision)

    @property
    @overrides
    def finds_entities(self) -> bool:
        return self.entity_finder is not None

    @overrides(check_signature=False)
    def forward(self, readings: list[Reading]) -> Dict[str, Any]:
        labelled = all(reading.procedure.timelines for reading in readings)
        given = [reading.procedure for reading in readings]
        needed = self._needed(given)
        evidence: Evidence = {number: {} for number in needed}
        with mixed_precision(next(self.heads.parameters()).device, enabled=self.training):
            words, starts = self._encode(readings)
            readings = [reading if reading.rows else self._find(reading, words, starts) for reading in readings]
            losses = list(self._finder_losses(readings, words, starts)) if labelled and self.entity_finder else []
            rows = [row for reading in readings for row in reading.rows]
            for indices, number, encoded in self._inputs_of_heads(rows, words, starts, needed):
                if labelled:
                    losses.append(self._loss(number, encoded))
                if not self.training:
                    arrays = (tensor.detach().cpu().numpy() for tensor in self.heads[number].evidence(encoded))
                    evidence[number].update(zip(indices, map(RowEvidence, *arrays), strict=True))
        output: dict[str, Any] = {"loss": torch.stack(losses).sum() / len(rows)} if labelled else {}
        if not self.training:
            tracked = zip(self._decode(readings, evidence), given, strict=True)
            output["procedures"] = self._report(
                [Outcome(ours if gold.entities else without_idle_entities(ours), gold) for ours, gold in tracked]
            )
        return output

    def _needed(self, procedures: Sequence[Procedure]) -> dict[int, str]:
        """By number, the attributes that any of the procedures asks for, or that those depend on."""
        names = [attribute.name for attribute in self.labels.attributes]
        asked = {name for procedure in procedures for name in procedure.attributes or names}
        needed = asked | ({LOCATION} if asked & self._following else set())
        return {number: name for number, name in enumerate(names) if name in needed}

    def _encode(self, readings: Sequence[Reading]) -> tuple[torch.Tensor, dict[Passage, int]]:
        """The words of each passage that is needed, end to end, and where each passage starts among them."""
        passages = list(dict.fromkeys(p for r in readings for p in [row.passage for row in r.rows] or r.passages))
        starts = dict(zip(passages, accumulate((len(passage.words) for passage in passages), initial=0), strict=False))
        if self.training and self._masking:
            passages = self._masking(passages, [row for reading in readings for row in reading.rows])
        return self.word_encoder(self.embedder, passages), starts

    def _inputs_of_heads(
        self, rows: Sequence[Row], words: torch.Tensor, starts: dict[Passage, int], needed: dict[int, str]
    ) -> Iterator[tuple[list[int], int, Encoded]]:
        """For each group of rows of like length and each attribute: the rows' indices, its number and its input."""
        for indices in similar_lengths([len(row.mentions) for row in rows], _WORDS_PER_PASS):
            batch = RowBatch.of([rows[index] for index in indices], words, starts)
            branches = {i: self.branches[i](batch) for i in sorted({self._branch_of[n] for n in needed.values()})}
            yield from ((indices, number, branches[self._branch_of[name]]) for number, name in needed.items())

    def _loss(self, number: int, encoded: Encoded) -> torch.Tensor:
        labels = encoded.batch.labels[:, :, number]
        if self.labels.attributes[number].name in self._following:
            labels = labels.masked_fill(labels == 0, IGNORED)  # The value 0 is nowhere.
        return self.heads[number].loss(encoded, labels)

    def _finder_losses(
        self, readings: Sequence[Reading], words: torch.Tensor, starts: dict[Passage, int]
    ) -> Iterator[torch.Tensor]:
        for reading in readings:
            for passage in filter(starts.__contains__, reading.passages):
                yield self.entity_finder.loss(words[starts[passage] :], passage, reading.names)

    def _find(self, reading: Reading, words: torch.Tensor, starts: dict[Passage, int]) -> Reading:
        """Gives a procedure that has no entities those that the finder sees in it."""
        chances = np.zeros((len(reading.words), MAX_PLACE_WORDS), dtype=np.float32)
        for passage in reading.passages:
            within = chances[passage.words.start : passage.words.stop]
            np.maximum(within, self.entity_finder.chances(words[starts[passage] :], passage), out=within)
        entities = decode_entities(reading.words, chances, self.entity_finder.threshold)
        procedure = replace(reading.procedure, entities=entities)
        return reading._replace(procedure=procedure, rows=unlabelled_rows(entities, reading.words, reading.passages))

    def _decode(self, readings: list[Reading], evidence: Evidence) -> Iterator[Procedure]:
        decoded = {
            attribute.name: head.decode(tracks(readings, attribute, evidence[number]))
            for number, (attribute, head) in enumerate(zip(self.labels.attributes, self.heads, strict=True))
            if number in evidence
        }
        for name in self._following & decoded.keys():
            decoded[name] = list(map(while_existing, decoded[name], decoded[LOCATION]))
        by_entity = zip(*decoded.values(), strict=True)
        for procedure, *_ in readings:
            yield procedure.tracked(chain(*islice(by_entity, len(procedure.entities))))
