"""Keeps an archive's config from being code. AllenNLP runs it as Jsonnet, and imports the classes that it names."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dynapro_allennlp.errors import InputError, Origin, quote

Config = dict[str, Any]

# The first loads another archive from any address, and the second lets the hub supply code.
_LOADS_CODE = {"_pretrained", "trust_remote_code"}
# AllenNLP supplies these arguments itself. A config's own would take their place, and could name any path.
_SUPPLIED = {"data_path", "reader", "serialization_dir", "vocab"}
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


def plain_config(path: Path, origin: Origin) -> Config:
    """Allows only plain JSON, which as Jsonnet can reach neither files nor the environment."""
    try:
        config = json.loads(path.read_text(encoding="utf-8"))
        json.dumps(config, allow_nan=False)
        values = list(_within(config))
        if not all(isinstance(config[key], dict) for key in ("model", "dataset_reader")):
            raise ValueError
    except (ValueError, RecursionError, LookupError, TypeError):
        raise InputError(
            "its config.json is not a model's config in plain JSON; give the model.tar.gz that training wrote.", origin
        ) from None
    _refuse_keys(config, _LOADS_CODE, origin)
    _untrusted.update(value for value in values if isinstance(value, str) and "." in value)
    return config


def confine(config: Config, origin: Origin) -> None:
    """For our own models, which need nothing outside their archive.

    AllenNLP's own parts load what their settings name: its default tokenizer imports a package, or installs one.
    """
    _refuse_keys(config, _SUPPLIED, origin)
    for base, settings in _parts(config):
        name = settings.get("type", base.default_implementation) if isinstance(settings, dict) else settings
        if name in base.list_available() and base.resolve_class_name(name)[0].__module__.startswith("allennlp."):
            raise _reaches_out(name, origin)
    for metric in _within(config["model"].get("metrics")):
        if isinstance(metric, dict):
            metric.pop("dependencies", None)  # A file of the machine that trained it. `evaluate` takes its own.


def _parts(config: Config) -> Iterator[tuple[Any, Any]]:
    from allennlp.data import DatasetReader, Tokenizer  # This file is loaded while AllenNLP is half imported.
    from allennlp.models import Model
    from allennlp.modules import TokenEmbedder

    bases = {
        "model": Model,
        "embedder": TokenEmbedder,
        "dataset_reader": DatasetReader,
        "validation_dataset_reader": DatasetReader,
        "tokenizer": Tokenizer,
    }
    return ((bases[key], value) for key, value in _items(config) if key in bases)


def _refuse_keys(config: Config, keys: set[str], origin: Origin) -> None:
    if found := next((key for key, _ in _items(config) if key in keys), None):
        raise _reaches_out(found, origin)


def _reaches_out(name: str, origin: Origin) -> InputError:
    return InputError(f"its config has {quote(name)}, which can load outside code or files; train it without.", origin)


def _items(config: Config) -> Iterator[tuple[str, Any]]:
    return (item for value in _within(config) if isinstance(value, dict) for item in value.items())


def _within(value: Any) -> Iterator[Any]:
    """The value, and all that it holds at any depth."""
    yield value
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _within(item)
