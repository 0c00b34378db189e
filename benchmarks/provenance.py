"""Results files, which say with what machine and code their figures were measured."""

import json
import subprocess
from pathlib import Path
from typing import Any

import torch

RESULTS = Path(__file__).parent / "results"


def write(name: str, command: str, figures: dict[str, Any], commit: str | None = None) -> None:
    result = {"command": command, "commit": commit or _head(), "hardware": _hardware(), **figures}
    (RESULTS / f"{name}.json").write_text(json.dumps(result, indent=1) + "\n")


def _hardware() -> str:
    if torch.cuda.is_available():
        return torch.cuda.get_device_name()
    cpu = torch.cpu.get_capabilities()
    extensions = ", ".join(name for name in ("avx2", "avx512_bf16", "avx512_vnni", "amx_bf16") if cpu.get(name))
    return f"{cpu['cpu_name']}, {cpu['num_logical_cores']} cores ({extensions})"


def _head() -> str:
    return subprocess.run(["git", "rev-parse", "HEAD"], check=True, capture_output=True, text=True).stdout.strip()
