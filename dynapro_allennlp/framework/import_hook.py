"""Makes the unmodified AllenNLP 2.10.1 importable on current torch and transformers, and adds our plugin to it.

A plugin is imported too late for this, so a .pth file calls `install` whenever Python starts. Until `allennlp` is
imported that must cost nothing, so this file imports only what the interpreter has already loaded.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType


class _Finder:
    @staticmethod
    def find_spec(name: str, path: "Sequence[str] | None", target: "ModuleType | None" = None) -> "ModuleSpec | None":
        if name != "allennlp" and not name.startswith("allennlp."):
            return None
        from dynapro_allennlp.framework.compatibility import adapted_spec

        return adapted_spec(name, path)


def install() -> None:
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)
