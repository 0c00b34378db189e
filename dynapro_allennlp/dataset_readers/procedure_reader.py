"""What the readers of all our models share."""

import logging
from collections.abc import Iterable, Iterator
from typing import Any, Dict, List, Optional

from allennlp.data import DatasetReader, Instance, Tokenizer
from overrides import overrides

from dynapro_allennlp.dataset_readers.selection import Selection
from dynapro_allennlp.dataset_readers.tokenizer import WordPieceTokenizer
from dynapro_allennlp.errors import InputError, Origin, quote
from dynapro_allennlp.formats.reading import one_split
from dynapro_allennlp.procedure import Attribute, Procedure, Timeline
from dynapro_allennlp.procedure.labels import IGNORED, Labels

logger = logging.getLogger(__name__)


class ProcedureReader(DatasetReader):
    """Reads labelled procedures in any of our formats, a split such as `propara:dev`, or a list of those.

    A label outside an attribute's classes is refused, unless `open_classes` lets it pass with no loss.
    """

    def __init__(
        self,
        tokenizer: Tokenizer,
        attributes: List[Dict[str, Any]],
        selection: Optional[Selection] = None,
        open_classes: bool = False,
        **kwargs: Any,
    ) -> None:
        # Workers share out whole procedures, which are what the scores count.
        super().__init__(manual_distributed_sharding=True, manual_multiprocess_sharding=True, **kwargs)
        if not isinstance(tokenizer, WordPieceTokenizer):
            raise InputError(f"the reader's tokenizer is a {type(tokenizer).__name__}; use the type 'word_pieces'.")
        self.tokenizer = tokenizer
        self.labels = Labels(attributes)
        self._selection, self._open_classes = selection, open_classes
        self._class_numbers = {
            attribute.name: {name.lower(): number for number, name in enumerate(self.labels.classes_of(attribute))}
            for attribute in self.labels.attributes
        }

    @overrides
    def _read(self, file_path: Any) -> Iterable[Instance]:
        tracked = [attribute.name for attribute in self.labels.attributes]
        procedures = (self._selection or list)(one_split(file_path))
        if not procedures:
            raise InputError("the reader's selection leaves no procedure; change it.", Origin(str(file_path)))
        if unused := sorted({timeline.attribute for p in procedures for timeline in p.timelines} - {*tracked}):
            logger.warning("%s has labels for %s, which the config's attributes leave out.", file_path, quote(unused))
        for procedure in self.shard_iterable(procedures):
            if not any(timeline.attribute in tracked for timeline in procedure.timelines):
                raise procedure.error(f'has no labels for {quote(tracked)}; give it "timelines", or use `predict`')
            yield from self._labelled_instances(procedure)

    def _labelled_instances(self, procedure: Procedure) -> Iterable[Instance]:
        return [self.text_to_instance(procedure)]

    def _tracks(self, procedure: Procedure) -> Iterator[tuple[str, Attribute, Timeline]]:
        """Each entity with each attribute and its gold timeline, all unlabelled where there is none."""
        if not any(step.strip() for step in procedure.steps):
            raise procedure.error("has no text; give its steps, or keep the leaderboard's sentences.tsv beside it")
        gold: dict[tuple[str, str], list[Timeline]] = {}
        for timeline in reversed(procedure.timelines):
            gold.setdefault((timeline.entity, timeline.attribute), []).append(timeline)
        blank = Timeline.from_values("", "", [None] * (len(procedure.steps) + 1))
        for entity in procedure.entities:
            for attribute in self.labels.attributes:
                # An entity that is listed twice takes its timelines in order.
                timelines = gold.get((entity.name, attribute.name))
                yield entity.name, attribute, timelines.pop() if timelines else blank

    def _class_number(self, procedure: Procedure, attribute: Attribute, value: str | None) -> int:
        """The value's position among nowhere, unknown and the attribute's own classes."""
        number = IGNORED if value is None else self._class_numbers[attribute.name].get(value.lower())
        if number is None and not self._open_classes:
            classes = self.labels.classes_of(attribute)
            raise procedure.error(f"has the {attribute.name} {quote(value)}; use one of {quote(classes)}")
        return IGNORED if number is None else number
