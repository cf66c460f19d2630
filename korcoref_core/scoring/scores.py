"""Counts that add up over documents, and the scores that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

METRICS = {
    "muc": "MUC",
    "bcub": "B³",
    "ceafe": "CEAF-e",
    "ceafm": "CEAF-m",
    "lea": "LEA",
    "mentions": "Mentions",
}


class Counts(NamedTuple):
    recalled: float
    in_key: float
    correct: float
    in_response: float

    @property
    def recall(self) -> float:
        return self.recalled / self.in_key if self.in_key else 0.0

    @property
    def precision(self) -> float:
        return self.correct / self.in_response if self.in_response else 0.0

    @property
    def f1(self) -> float:
        recall, precision = self.recall, self.precision
        return 2 * recall * precision / (recall + precision) if recall + precision else 0.0


@dataclass(frozen=True)
class Scores:
    """The `Counts` of each metric, end to end, in the order of `METRICS`."""

    counts: tuple[float, ...] = (0.0,) * 4 * len(METRICS)

    def __add__(self, other: "Scores") -> "Scores":
        return Scores(tuple(a + b for a, b in zip(self.counts, other.counts, strict=True)))

    def __getitem__(self, metric: str) -> Counts:
        at = 4 * list(METRICS).index(metric)
        return Counts(*self.counts[at : at + 4])

    @property
    def conll(self) -> float:
        return (self["muc"].f1 + self["bcub"].f1 + self["ceafe"].f1) / 3

    def as_dict(self) -> dict[str, Any]:
        scores = {
            metric: {part: getattr(self[metric], part) for part in ("recall", "precision", "f1")}
            for metric in METRICS
        }
        return {**scores, "conll": self.conll}

    def __str__(self) -> str:
        rows = [f"{'':10}{'recall':>10}{'precision':>10}{'F1':>10}"]
        for metric, title in METRICS.items():
            counts = self[metric]
            rows.append(f"{title:10}{counts.recall:10.2%}{counts.precision:10.2%}{counts.f1:10.2%}")
        return "\n".join([*rows, f"{'CoNLL':30}{self.conll:10.2%}"])


def bootstrap_interval(per_document: Sequence[Scores], samples: int = 1000) -> tuple[float, float]:
    """The 95% interval of the CoNLL score when documents are drawn with replacement. Seeded."""
    if not per_document:
        return 0.0, 0.0
    # Sorted, so that the order in which workers finish does not matter.
    counts = np.array(sorted(scores.counts for scores in per_document))
    random, size = np.random.default_rng(0), len(counts)
    draws = (np.bincount(random.integers(size, size=size), minlength=size) for _ in range(samples))
    low, high = np.quantile([Scores(tuple(draw @ counts)).conll for draw in draws], [0.025, 0.975])
    return float(low), float(high)
