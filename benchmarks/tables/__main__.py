"""Rewrites the tables in the docs."""

from benchmarks.tables import PAGES, refreshed

for path in PAGES:
    path.write_text(refreshed(path.read_text()))
