"""Puts the unmodified AllenNLP 2.10.1 into a private folder of our wheel.

AllenNLP's metadata caps torch and transformers at 2022 versions, so no resolver installs it as a dependency.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ALLENNLP = "allennlp==2.10.1 --hash=sha256:d840f2cb285ded77f48fbe5c8f52fe955dc48d4462cae2baf4668eca10dd42fb"
FOLDER = "_dynapro_vendor"
PTH = f"{FOLDER}\nimport dynapro_allennlp.framework.import_hook as hook; hook.install()\n"


class BundleAllenNlp(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        root = Path(self.scratch.name)
        (root / "requirements.txt").write_text(ALLENNLP)
        (root / "hook.pth").write_text(PTH)
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", "--require-hashes"]
        subprocess.run([*pip, "--target", root, "-r", root / "requirements.txt"], check=True)
        # Its dist-info stays out, or `pip check` would apply the caps. Python reads .pth files in name order,
        # and ours must come after the one that an editable install uses to find our package.
        build_data["force_include"] |= {
            str(root / "allennlp"): f"{FOLDER}/allennlp",
            str(root / "allennlp-2.10.1.dist-info" / "LICENSE"): f"{FOLDER}/LICENSE.allennlp",
            str(root / "hook.pth"): "with_dynapro_allennlp.pth",
        }
        if version != "editable":  # `dynapro train` starts from the shipped config.
            build_data["force_include"][str(Path(self.root, "training_configs"))] = "dynapro_allennlp/training_configs"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
