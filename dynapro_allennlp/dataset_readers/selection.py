"""Which procedures of a corpus to train on."""

import logging
import random
from collections.abc import Iterable, Iterator
from typing import Optional

from allennlp.common import FromParams

from dynapro_allennlp.procedure import NONE, Procedure

logger = logging.getLogger(__name__)


class Selection(FromParams):
    """A random `sample` of the procedures in which the attribute `changing` changes, of at most `max_words`."""

    def __init__(self, changing: str, sample: Optional[int] = None, max_words: Optional[int] = None) -> None:
        self._changing, self._sample, self._max_words = changing, sample, max_words

    def __call__(self, procedures: Iterable[Procedure]) -> list[Procedure]:
        # Reservoir sampling: a corpus need not fit in memory, and every worker draws the same.
        chance = random.Random(0)
        kept: list[Procedure] = []
        for index, procedure in enumerate(self._eligible(procedures)):
            if self._sample is None or index < self._sample:
                kept.append(procedure)
            elif (slot := chance.randrange(index + 1)) < self._sample:
                kept[slot] = procedure
        return kept

    def _eligible(self, procedures: Iterable[Procedure]) -> Iterator[Procedure]:
        unchanging = long = eligible = 0
        for procedure in procedures:
            kinds = {step.type for timeline in procedure.timelines_of(self._changing) for step in timeline.transitions}
            if kinds <= {NONE, None}:
                unchanging += 1
            elif self._max_words and sum(len(step.split()) for step in procedure.steps) > self._max_words:
                long += 1
            else:
                eligible += 1
                yield procedure
        logger.warning(
            f"Training on {min(eligible, self._sample or eligible):,} of {eligible:,} eligible procedures. "
            f"Left out: {unchanging:,} with no change of {self._changing}, and {long:,} longer than max_words."
        )
