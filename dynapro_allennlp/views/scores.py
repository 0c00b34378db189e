"""Scores as a table of percentages."""

from typing import Any

from dynapro_allennlp.errors import printable
from dynapro_allennlp.scoring.document import LISTS


def score_table(scores: dict[str, Any]) -> str:
    blocks = [attribute_table(scores["attributes"])] if "attributes" in scores else []
    if "events" in scores:
        blocks.append(_block("Events", ["precision", "recall", "f1"], scores["events"]))
    for key, gold in (("dependencies", "annotated gold"), ("derived_dependencies", "derived gold")):
        if key in scores:
            blocks.append(_block("Dependencies", ["precision", "recall", "f1"], {gold: scores[key]}))
    if document := scores.get("document"):
        rows = {name: document[name] for name in LISTS} | {"overall": document}
        blocks.append(_block("Document level", ["precision", "recall", "f1"], rows))
    if sentence := scores.get("sentence"):
        blocks.append(_block("Sentence level", ["cat1", "cat2", "cat3", "macro", "micro"], {"overall": sentence}))
    if resampled := scores.get("bootstrap"):
        blocks.append(_intervals(resampled))
    return "\n\n".join(blocks)


def attribute_table(attributes: dict[str, Any]) -> str:
    """Changes are right with their entity, step and new value. The baseline keeps each timeline's first gold state."""
    changes = {name: figures["change"] for name, figures in attributes.items()}
    states = {
        name: {"accuracy": figures["state_accuracy"], "no change": figures["no_change_state_accuracy"]}
        for name, figures in attributes.items()
    }
    return "\n\n".join(
        [_block("Changes", ["precision", "recall", "f1"], changes), _block("States", ["accuracy", "no change"], states)]
    )


def _intervals(resampled: dict[str, Any]) -> str:
    def bounds(name: str) -> str:
        return " to ".join(f"{100 * bound:.1f}" for bound in resampled[name])

    text = f"Document F1, 95% interval over paragraphs: {bounds('f1_interval')}"
    if "gain" in resampled:
        other, gain = 100 * resampled["other_f1"], 100 * resampled["gain"]
        text += f"\nGain over the other file's {other:.1f}: {gain:+.1f} ({bounds('gain_interval')})"
    return text


def _block(title: str, columns: list[str], rows: dict[str, dict[str, float]]) -> str:
    width = max(14, *map(len, rows))
    lines = [title.ljust(width + 2) + "".join(f"{column:>10}" for column in columns)]
    lines += [
        f"  {printable(name):{width}}" + "".join(f"{100 * row[column]:10.1f}" for column in columns)
        for name, row in rows.items()
    ]
    return "\n".join(lines)
