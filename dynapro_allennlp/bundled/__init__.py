"""The model that ships with the package. docs/model-card.md describes it."""

from pathlib import Path

ARCHIVE = Path(__file__).with_name("model.tar.gz")
