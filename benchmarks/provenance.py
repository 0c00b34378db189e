"""The machine and the code that a figure was measured with."""

import subprocess

import torch


def hardware() -> str:
    if torch.cuda.is_available():
        return torch.cuda.get_device_name()
    cpu = torch.cpu.get_capabilities()
    extensions = ", ".join(name for name in ("avx2", "avx512_bf16", "avx512_vnni", "amx_bf16") if cpu.get(name))
    return f"{cpu['cpu_name']}, {cpu['num_logical_cores']} cores ({extensions})"


def commit() -> str:
    return subprocess.run(["git", "rev-parse", "HEAD"], check=True, capture_output=True, text=True).stdout.strip()
