"""Precision, recall and F1."""

from collections.abc import Iterable
from typing import NamedTuple

DIGITS = 5


def f1_of(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def rounded(precision: float, recall: float, f1: float) -> dict[str, float]:
    return {"precision": round(precision, DIGITS), "recall": round(recall, DIGITS), "f1": round(f1, DIGITS)}


def with_f1(precision: float, recall: float) -> dict[str, float]:
    return rounded(precision, recall, f1_of(precision, recall))


class Tally(NamedTuple):
    right: int
    predicted: int
    gold: int

    @classmethod
    def total(cls, tallies: Iterable["Tally"]) -> "Tally":
        return cls(*map(sum, zip((0, 0, 0), *tallies, strict=True)))

    @property
    def mistakes(self) -> int:
        return self.predicted + self.gold - 2 * self.right

    def figures(self) -> dict[str, float]:
        return with_f1(self.right / max(self.predicted, 1), self.right / max(self.gold, 1))
