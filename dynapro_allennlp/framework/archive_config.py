"""Keeps an archive's config from being code. AllenNLP runs it as Jsonnet, and imports the classes that it names."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dynapro_allennlp.errors import InputError, Origin, quote

# The first loads another archive from any address, and the second lets the hub supply code.
_FORBIDDEN = {"_pretrained", "trust_remote_code"}
# Any string may stand for a class, and some are resolved only after loading, so all with a dot are remembered.
_untrusted: set[str] = set()


def guard_imports(registrable: Any) -> None:
    """Called with AllenNLP's `Registrable`."""
    resolve = registrable.resolve_class_name.__func__

    def resolve_class_name(cls: Any, name: str) -> Any:
        if name in _untrusted and name not in registrable._registry[cls]:
            raise InputError(
                f"the archive names the class {quote(name)}, and an archive may import nothing; "
                "register that class under this name, and load its package with --include-package."
            )
        return resolve(cls, name)

    registrable.resolve_class_name = classmethod(resolve_class_name)


def check_config(path: Path, origin: Origin) -> None:
    """Allows only plain JSON, which as Jsonnet can reach neither files nor the environment."""
    try:
        config = json.loads(path.read_text(encoding="utf-8"))
        path.write_text(json.dumps(config, allow_nan=False))
        strings = set(_strings(config))
        if not all(isinstance(config[key], dict) for key in ("model", "dataset_reader")):
            raise ValueError
    except (ValueError, RecursionError, LookupError, TypeError):
        raise InputError(
            "its config.json is not a model's config in plain JSON; give the model.tar.gz that training wrote.", origin
        ) from None
    if found := sorted(_FORBIDDEN & strings):
        raise InputError(f"its config has {quote(found[0])}, which can load code; train it without that.", origin)
    _untrusted.update(text for text in strings if "." in text)


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _strings(item)
