"""Running text to steps."""

from yasbd import BoundaryDetector

from dynapro_allennlp.errors import InputError
from dynapro_allennlp.procedure.procedure import LIMITS


def split_steps(text: str) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """The sentences as verbatim slices of the text, and the offset at which each begins."""
    if len(text) > LIMITS["characters"]:
        raise InputError(f"the text has {len(text):,} characters and the limit is {LIMITS['characters']:,}; split it.")
    steps, offsets = [], []
    start = 0
    for end in [*BoundaryDetector(lang="en").detect(text), len(text)]:
        sentence = text[start:end]
        if sentence.strip():
            steps.append(sentence.strip())
            offsets.append(end - len(sentence.lstrip()))
        start = end
    return tuple(steps), tuple(offsets)
