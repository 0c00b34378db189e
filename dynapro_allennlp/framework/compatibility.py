"""What the import hook does around the import of single AllenNLP modules."""

import warnings
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

from overrides import overrides

from dynapro_allennlp.atomic import replacing

# Modules that we never use and that fail on import or need torchvision or fairscale, with the names others take.
_PLACEHOLDERS = {
    "allennlp.common.push_to_hf": ["push_to_hf"],
    "allennlp.data.image_loader": ["ImageLoader", "TorchImageLoader"],
    "allennlp.modules.vision": [],
    "allennlp.nn.checkpoint.fairscale_checkpoint_wrapper": ["FairScaleCheckpointWrapper"],
    "allennlp.nn.parallel.fairscale_fsdp_accelerator": ["FairScaleFsdpAccelerator", "FairScaleFsdpWrappedModel"],
}


def _add_plugin(plugins: Any) -> None:
    plugins.DEFAULT_PLUGINS += ("dynapro_allennlp",)


def _mend_archival(archival: Any) -> None:
    import_module("dynapro_allennlp.framework.archive").mend(archival)


def _write_configs_atomically(params: Any) -> None:
    """`--recover` rewrites the run's config.json, and cannot go on without it."""
    write = params.Params.to_file

    def to_file(self: Any, params_file: str, *args: Any, **kwargs: Any) -> None:
        with replacing(params_file) as scratch:
            write(self, scratch, *args, **kwargs)

    params.Params.to_file = to_file


_AFTER_IMPORT: dict[str, Callable[[Any], object]] = {
    "allennlp.common.params": _write_configs_atomically,
    "allennlp.common.plugins": _add_plugin,
    "allennlp.models.archival": _mend_archival,
    # AllenNLP parses its command line before it loads plugins, so our commands cannot wait for that.
    "allennlp.commands": lambda _: import_module("dynapro_allennlp.commands"),
}


def hide_deprecations() -> None:
    """Of the torch calls that AllenNLP alone makes."""
    warnings.filterwarnings("ignore", category=FutureWarning, module="allennlp")


class _PlaceholderLoader(Loader):
    def exec_module(self, module: ModuleType) -> None:
        def refuse(*args: object, **kwargs: object) -> None:
            raise NotImplementedError(
                f"{module.__name__} does not run on the torch and transformers that DynaPro uses."
            )

        for name in _PLACEHOLDERS[module.__name__]:
            setattr(module, name, type(name, (), {"__init__": refuse}))


class _NotifyingLoader(SourceFileLoader):
    @overrides
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _AFTER_IMPORT[self.name](module)


def adapted_spec(name: str, path: Sequence[str] | None) -> ModuleSpec | None:
    if name in _PLACEHOLDERS:
        return ModuleSpec(name, _PlaceholderLoader())
    spec = PathFinder.find_spec(name, path)
    if spec is None or spec.origin is None:
        return spec
    if name == "allennlp" and "_dynapro_vendor" not in spec.origin:
        raise ImportError(
            f"Another AllenNLP at {spec.origin} hides the one that DynaPro installs; "
            "run `pip uninstall allennlp`, then install DynaPro again with `--force-reinstall --no-deps`."
        )
    if name == "allennlp.training.optimizers":
        # Set any earlier this is lost, because transformers replaces its own module object.
        transformers: Any = import_module("transformers")
        transformers.AdamW = import_module("torch.optim").AdamW
    if name in _AFTER_IMPORT:
        spec.loader = _NotifyingLoader(name, spec.origin)
    return spec
