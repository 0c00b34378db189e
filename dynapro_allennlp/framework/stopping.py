"""How a training run ends when it is stopped, or the disk is full."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from allennlp.common.util import SigTermReceived

from dynapro_allennlp.atomic import remove_scratch


@contextmanager
def resumable(run: Path, how_to_resume: str) -> Iterator[None]:
    remove_scratch(run)
    logging.raiseExceptions = False  # On a full disk, every line of the log would print a traceback.
    try:
        yield
    except (KeyboardInterrupt, SigTermReceived):
        print(f"\nStopped. To go on from the last checkpoint in {run}, {how_to_resume}.", file=sys.stderr)
        raise KeyboardInterrupt from None
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OSError(f"training in {run} stopped ({error}); mend that, then {how_to_resume}.") from None
