"""Keeps a transformer's tokenizer and config with the run, so that its archive loads with no network."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from dynapro_allennlp.atomic import replacing
from dynapro_allennlp.errors import InputError
from dynapro_allennlp.framework.archive import ENCODER_FOLDER, read_member


def kept_text(serialization_dir: str | None, name: str, model_name: str, fetch: Callable[[], str]) -> str:
    """The text of a file that the run or archive keeps. The first time, `fetch` gives it, or the archive named."""
    if Path(model_name).is_file():
        fetch = partial(read_member, model_name, f"{ENCODER_FOLDER}/{name}")
    if serialization_dir is None:
        return fetch()
    path = Path(serialization_dir, ENCODER_FOLDER, name)
    if not path.exists():
        text = fetch()
        path.parent.mkdir(exist_ok=True)
        with replacing(path) as scratch:
            scratch.write_text(text, encoding="utf-8")
    return path.read_text(encoding="utf-8")


@contextmanager
def fetching(model_name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"the encoder {model_name!r} could not be loaded ({str(error).splitlines()[0].rstrip('.')}); "
            "check the name and the network, or give a local folder."
        ) from None
