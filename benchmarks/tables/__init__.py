"""Fills the docs from benchmarks/results/. Between `<!-- NAME -->` and `<!-- end -->` goes what NAME() gives."""

import re
from pathlib import Path

from benchmarks.tables import bundled, scores, speed

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_TABLES = vars(bundled) | vars(scores) | vars(speed)
_MARKED = re.compile(r"(<!-- (?!end)(\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def refreshed(page: str) -> str:
    return _MARKED.sub(lambda found: found[1] + _TABLES[found[2]]() + found[3], page)
