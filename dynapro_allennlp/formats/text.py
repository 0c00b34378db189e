"""Running text to steps."""

from yasbd import BoundaryDetector


def split_steps(text: str) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """The sentences as verbatim slices of the text, and the offset at which each begins."""
    steps, offsets = [], []
    start = 0
    for end in [*BoundaryDetector(lang="en").detect(text), len(text)]:
        sentence = text[start:end]
        if sentence.strip():
            steps.append(sentence.strip())
            offsets.append(end - len(sentence.lstrip()))
        start = end
    return tuple(steps), tuple(offsets)
