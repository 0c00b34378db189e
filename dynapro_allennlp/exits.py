"""How a command ends when something goes wrong."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from dynapro_allennlp.errors import InputError


@contextmanager
def plain_exits(*expected: type[Exception]) -> Iterator[None]:
    """Turns the user's mistakes and the system's refusals into one line on stderr and a non-zero exit."""
    errors: tuple[type[Exception], ...] = (InputError, OSError, *expected)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # As our files are, whatever the locale.
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more as it exits.
        sys.exit(141)
    except KeyboardInterrupt:
        sys.exit(130)
    except errors as error:
        sys.exit(f"error: {error}")
