"""Equation 2: one context for each entity, attribute and step."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Optional

import numpy as np
from allennlp.data import DatasetReader, Instance
from allennlp.data.fields import MetadataField
from overrides import overrides

from dynapro_allennlp.dataset_readers.context import Context
from dynapro_allennlp.dataset_readers.procedure_reader import ProcedureReader
from dynapro_allennlp.dataset_readers.tokenizer import Pieces
from dynapro_allennlp.errors import quote
from dynapro_allennlp.framework.batching import padded
from dynapro_allennlp.framework.rows_field import RowsField
from dynapro_allennlp.procedure import NOWHERE, UNKNOWN, Attribute, Entity, Procedure, Timeline
from dynapro_allennlp.procedure.labels import IGNORED, SPAN, TRANSITIONS
from dynapro_allennlp.procedure.words import Words

# What a token is, where it belongs to no class.
PADDING, OTHER = -2, -1
MAX_CONTEXTS = 50_000
_CLASS_WORDS = {NOWHERE: "nowhere", UNKNOWN: "unknown"}


class Text(NamedTuple):
    """What the model needs to turn a procedure's token positions back into its words."""

    procedure: Procedure
    words: Words
    pieces: Pieces


class _Context(NamedTuple):
    """One row of each of the model's inputs."""

    token_ids: np.ndarray
    type_ids: np.ndarray
    token_classes: np.ndarray
    attributes: np.ndarray
    state_labels: np.ndarray  # (k-1 and k, class and start and end)
    transition_labels: np.ndarray


@DatasetReader.register("dynapro")
class DynaProReader(ProcedureReader):
    """An instance holds all of a procedure's contexts, or with `single_contexts` one, as the paper trains.

    Only whole procedures can be decoded and scored, so validation needs a reader without `single_contexts`.
    Without `class_tokens`, the input does not list the attribute's own classes, which may be too many to fit.
    """

    def __init__(
        self, single_contexts: bool = False, context: Optional[Context] = None, class_tokens: bool = True, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self._single_contexts, self._lists_classes = single_contexts, class_tokens
        self._context = context or Context()

    @overrides(check_signature=False)
    def text_to_instance(self, procedure: Procedure) -> Instance:
        text = self._text(procedure)
        instance = _instance(list(self._contexts(text)))
        instance.add_field("texts", MetadataField(text))
        return instance

    @overrides
    def _labelled_instances(self, procedure: Procedure) -> Iterable[Instance]:
        if not self._single_contexts:
            return super()._labelled_instances(procedure)
        contexts = self._contexts(self._text(procedure))
        return [_instance([context]) for context in contexts if (context.state_labels != IGNORED).any()]

    def _text(self, procedure: Procedure) -> Text:
        count = len(procedure.entities) * len(self.labels.attributes) * len(procedure.steps)
        if count > MAX_CONTEXTS:
            raise procedure.error(
                f"needs {count:,} encoder passes, one for each entity and step, and the limit is {MAX_CONTEXTS:,}; "
                "track fewer entities at a time"
            )
        words = Words(procedure.steps)
        return Text(procedure, words, self.tokenizer.pieces(words))

    def _contexts(self, text: Text) -> Iterator[_Context]:
        for entity, attribute, gold in self._tracks(text.procedure):
            question = self.tokenizer.ids(attribute.ask(" or ".join(Entity(entity).aliases)))
            class_ids, classes = self._class_tokens(attribute)
            for step in range(1, len(text.procedure.steps) + 1):
                more, seen = self._context.of(text.pieces, step)
                end = text.pieces.step_ends[seen - 1]
                ids, type_ids, start = self.tokenizer.frame(
                    [*question, *more], np.concatenate([class_ids, text.pieces.ids[:end]])
                )
                needed = len(ids) + len(text.pieces.ids) - end
                if needed > self.tokenizer.max_length:
                    raise text.procedure.error(
                        f"takes {needed:,} tokens with the question about {quote(entity)}, and the encoder reads "
                        f"{self.tokenizer.max_length}; split it into shorter procedures, or use dynapro_fast"
                    )
                text_start = start + len(class_ids)
                token_classes = np.full(len(ids), OTHER)
                token_classes[start:text_start] = classes
                token_classes[text_start : text_start + end] = self.labels.classes.index(SPAN)
                states = [self._state_label(text, attribute, gold, k, seen, text_start) for k in (step - 1, step)]
                transition = gold.transitions[step - 1].type
                yield _Context(
                    ids,
                    type_ids,
                    token_classes,
                    np.array(self.labels.attributes.index(attribute)),
                    np.array(states),
                    np.array(IGNORED if transition is None else TRANSITIONS.index(transition)),
                )

    def _class_tokens(self, attribute: Attribute) -> tuple[list[int], list[int]]:
        """The pieces of the classes' names, and the class of each."""
        pieces = [
            (piece, self.labels.classes.index(name))
            for name in self.labels.classes_of(attribute)
            if name in _CLASS_WORDS or (self._lists_classes and name != SPAN)
            for piece in self.tokenizer.ids(f" {_CLASS_WORDS.get(name, name)}")
        ]
        return [piece for piece, _ in pieces], [index for _, index in pieces]

    def _state_label(
        self, text: Text, attribute: Attribute, gold: Timeline, state: int, step: int, text_start: int
    ) -> tuple[int, int, int]:
        """The class, first token and last token of a state, for a context that ends with `step`."""
        value = gold.states[state].value
        if value is None:
            return IGNORED, IGNORED, IGNORED
        if attribute.classes or value in (NOWHERE, UNKNOWN):
            number = self._class_number(text.procedure, attribute, value)
            label = (
                IGNORED if number == IGNORED else self.labels.classes.index(self.labels.classes_of(attribute)[number])
            )
            return label, IGNORED, IGNORED
        seen = [span for span in text.words.find(value) if text.words.step[span.first] < step]
        if not seen:  # Named only later, or never.
            return self.labels.classes.index(UNKNOWN), IGNORED, IGNORED
        since = state
        while since and gold.states[since - 1].value == value:
            since -= 1
        # Of several matches, the one nearest to the step that gave the entity this value.
        first, last = min(reversed(seen), key=lambda span: abs(text.words.step[span.first] + 1 - since))
        pieces = text.pieces
        return self.labels.classes.index(SPAN), text_start + pieces.first[first], text_start + pieces.last[last]


def _instance(contexts: Sequence[_Context]) -> Instance:
    fields: dict[str, Any] = {}
    for name, rows in zip(_Context._fields, zip(*contexts, strict=True), strict=True):
        padding = PADDING if name == "token_classes" else 0
        fields[name] = RowsField(padded(rows, padding), padding)
    return Instance(fields)
