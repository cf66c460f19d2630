"""Kiwi's pretrained morpheme vectors, cut by PCA and keyed by form and tag."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import repeat

import numpy as np
import torch
from numpy.typing import NDArray

from korcoref_models.model_folder import load_part, save_part


@dataclass(frozen=True)
class MorphemeVectors:
    """Row 0 is zero and stands for unknown morphemes. Columns fall in importance, so any prefix serves."""

    table: torch.Tensor
    rows: dict[tuple[str, str], int]

    def ids(self, forms: Iterable[str], tags: Iterable[str]) -> NDArray[np.int64]:
        return np.fromiter(map(self.rows.get, zip(forms, tags), repeat(0)), np.int64)

    def save(self, folder: str) -> None:
        forms, tags = zip(*self.rows)
        save_part(
            folder, "vectors", {"table": self.table}, {"forms": "\t".join(forms), "tags": "\t".join(tags)}
        )


@cache
def load_vectors(folder: str | None = None) -> MorphemeVectors:
    tensors, keys = load_part(folder, "vectors")
    morphemes = zip(keys["forms"].split("\t"), keys["tags"].split("\t"))
    return MorphemeVectors(tensors["table"], dict(zip(morphemes, range(1, len(tensors["table"])))))
