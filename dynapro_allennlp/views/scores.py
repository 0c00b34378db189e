"""Scores as a table of percentages."""

from typing import Any

from dynapro_allennlp.scoring.document import LISTS


def score_table(scores: dict[str, Any]) -> str:
    blocks = []
    if document := scores.get("document"):
        rows = {name: document[name] for name in LISTS} | {"overall": document}
        blocks.append(_block("Document level", ["precision", "recall", "f1"], rows))
    if sentence := scores.get("sentence"):
        blocks.append(_block("Sentence level", ["cat1", "cat2", "cat3", "macro", "micro"], {"overall": sentence}))
    if resampled := scores.get("bootstrap"):
        blocks.append(_intervals(resampled))
    return "\n\n".join(blocks)


def _intervals(resampled: dict[str, Any]) -> str:
    def bounds(name: str) -> str:
        return " to ".join(f"{100 * bound:.1f}" for bound in resampled[name])

    text = f"Document F1, 95% interval over paragraphs: {bounds('f1_interval')}"
    if "gain" in resampled:
        other, gain = 100 * resampled["other_f1"], 100 * resampled["gain"]
        text += f"\nGain over the other file's {other:.1f}: {gain:+.1f} ({bounds('gain_interval')})"
    return text


def _block(title: str, columns: list[str], rows: dict[str, dict[str, float]]) -> str:
    lines = [f"{title:16}" + "".join(f"{column:>10}" for column in columns)]
    lines += [
        f"  {name:14}" + "".join(f"{100 * row[column]:10.1f}" for column in columns) for name, row in rows.items()
    ]
    return "\n".join(lines)
