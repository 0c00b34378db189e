"""How much of the text the paper's model reads for one step."""

import numpy as np
from allennlp.common import Registrable
from overrides import overrides

from dynapro_allennlp.dataset_readers.tokenizer import Pieces


class Context(Registrable):
    """The steps so far, as in equation 2."""

    default_implementation = "so_far"

    def of(self, pieces: Pieces, step: int) -> tuple[np.ndarray, int]:
        """The pieces to add to the question about a step, and how many steps to read."""
        return pieces.ids[:0], step


Context.register("so_far")(Context)


@Context.register("whole")
class WholeProcedure(Context):
    """The question repeats the step, or every step would have the same input."""

    @overrides
    def of(self, pieces: Pieces, step: int) -> tuple[np.ndarray, int]:
        start = pieces.step_ends[step - 2] if step > 1 else 0
        return pieces.ids[start : pieces.step_ends[step - 1]], len(pieces.step_ends)
