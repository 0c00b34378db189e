"""A thin tokenizer over the encoder's own fast one. AllenNLP's fails on transformers 5."""

from collections.abc import Sequence
from itertools import accumulate, compress
from typing import List, NamedTuple, Optional

import numpy as np
import regex
import tokenizers
from allennlp.data import Token, Tokenizer
from overrides import overrides

from dynapro_allennlp.framework.encoder_files import fetching, kept_text
from dynapro_allennlp.procedure.words import MARKS, Words

_LAYOUT = regex.compile(rf"\s+(?=\s)|{MARKS}")


class Pieces(NamedTuple):
    """A procedure's word pieces. Word i is `ids[first[i] : last[i] + 1]`; step k ends before `step_ends[k]`."""

    ids: np.ndarray
    first: np.ndarray
    last: np.ndarray
    step_ends: np.ndarray


class Framed(NamedTuple):
    """A question and a text between the encoder's special tokens. The text begins at `start`."""

    ids: np.ndarray
    type_ids: np.ndarray
    start: int


@Tokenizer.register("word_pieces")
class WordPieceTokenizer(Tokenizer):
    """`model_name` is a hub name, a folder or an archive. `max_length` is the most tokens that the encoder takes."""

    def __init__(self, model_name: str, max_length: int = 512, serialization_dir: Optional[str] = None) -> None:
        self.max_length = max_length
        self._tokenizer = tokenizers.Tokenizer.from_str(
            kept_text(serialization_dir, "tokenizer.json", model_name, lambda: _fetch(model_name))
        )
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text.
        pair = self._tokenizer.encode("a", "a")
        question, text = pair.sequence_ids.index(0), pair.sequence_ids.index(1)
        self._specials = pair.ids[:question], pair.ids[question + 1 : text], pair.ids[text + 1 :]
        self._text_type = pair.type_ids[text]
        masks = (self._tokenizer.token_to_id(token) for token in ("<mask>", "[MASK]"))
        self.mask_id = next((index for index in masks if index is not None), pair.ids[-1])

    @overrides
    def tokenize(self, text: str) -> List[Token]:
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        pieces = zip(encoding.tokens, encoding.ids, encoding.offsets, strict=True)
        return [Token(piece, start, end, text_id=index) for piece, index, (start, end) in pieces]

    def ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def pieces(self, words: Words) -> Pieces:
        """Line breaks, indentation and emphasis make no difference to the pieces."""
        # Each step follows a space, so that a byte-level tokenizer sees its first word as any other.
        text = "".join(f" {step}" for step in words.steps)
        kept = np.ones(len(text) + 1, dtype=bool)
        for match in _LAYOUT.finditer(text):
            kept[match.start() : match.end()] = False
        plain = regex.sub(r"\s", " ", "".join(compress(text, kept.tolist())))
        encoding = self._tokenizer.encode(plain, add_special_tokens=False)
        starts, ends = np.array(encoding.offsets, dtype=np.int64).reshape(-1, 2).T
        positions = np.flatnonzero(kept)
        starts, ends = positions[starts], positions[ends - 1] + 1
        boundaries = np.array([0, *accumulate(len(step) + 1 for step in words.steps)])
        base = boundaries[words.step] + 1
        # A word that the tokenizer drops, such as a control character, borrows the piece before it.
        last = np.maximum(np.searchsorted(starts, base + words.end) - 1, 0)
        first = np.minimum(np.searchsorted(ends, base + words.start, side="right"), last)
        return Pieces(np.array(encoding.ids, dtype=np.int64), first, last, np.searchsorted(starts, boundaries[1:]))

    def frame(self, question: Sequence[int], text: Sequence[int] | np.ndarray) -> Framed:
        opening, middle, closing = self._specials
        start = len(opening) + len(question) + len(middle)
        ids = np.concatenate([[*opening, *question, *middle], text, closing]).astype(np.int64)
        return Framed(ids, np.where(np.arange(len(ids)) < start, 0, self._text_type), start)


def _fetch(model_name: str) -> str:
    from transformers import AutoTokenizer  # Slow to import, and an archive never needs it.

    with fetching(model_name):
        return AutoTokenizer.from_pretrained(model_name).backend_tokenizer.to_str()
