"""Times `dynapro track` on large files, alone and on Ray. Writes benchmarks/results/bulk_speed.json."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks import measure, provenance, workloads
from benchmarks.measure import DYNAPRO

TINY = Path(__file__).parent.parent / "fixtures" / "archives" / "v2-dynapro_fast.tar.gz"
SHORT = {"steps": ["Rain falls into a puddle.", "It dries."], "entities": ["rain"]}
BULK, STREAMS = 5000, (10_000, 100_000)


def _track(records: Sequence[workloads.Record], *options: object) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        path = workloads.write(Path(folder, "in.jsonl"), records)
        return {"paragraphs": len(records)} | measure.process(DYNAPRO, "track", path, "--format", "json", *options)


if __name__ == "__main__":
    figures = {
        "plain": _track(workloads.paragraphs(BULK)),
        "ray": _track(workloads.paragraphs(BULK), "--ray", "--workers", 1),
        "streams": [_track([SHORT] * count, "--model", TINY) for count in STREAMS],
    }
    provenance.write("bulk_speed", "make bench", figures)
