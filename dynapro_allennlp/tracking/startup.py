"""Loads a tracker in a process that is ours alone."""

import gc

from dynapro_allennlp.tracker import Tracker


def load_for_good(path: str | None, precision: str, cuda_device: int) -> Tracker:
    """torch and AllenNLP make a million lasting objects, which the garbage collector would scan again and again."""
    gc.disable()
    try:
        return Tracker.load(path, precision=precision, cuda_device=cuda_device)
    finally:
        gc.freeze()
        gc.enable()
