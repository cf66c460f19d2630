"""The titles of Wikipedia pages with a coarse class each, looked up for many spans at once by hash."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray

from korcoref_models.batching import Indices
from korcoref_models.model_folder import load_part, save_part

CLASSES = ("other", "person", "place", "organisation", "work", "event", "surname", "ambiguous")
N_CODES = 1 + 2 * len(CLASSES)  # 0: no title; then each class, for a short page and for a long one
_CODE_BITS = 4
_BASE = 0x9E3779B97F4A7C15


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)


class SpanHasher:
    """Polynomial hashes of the spans of one text, blind to spaces."""

    def __init__(self, characters: NDArray[np.uint32]) -> None:
        visible = characters > ord(" ")
        kept = characters[visible].astype(np.uint64)
        self._position = np.concatenate([[0], visible.cumsum()])
        self._prefix = np.zeros(len(kept) + 1, np.uint64)
        np.cumsum(kept * np.full(len(kept), _BASE, np.uint64).cumprod(), out=self._prefix[1:])
        self._shift = np.full(len(kept) + 1, pow(_BASE, -1, 2**64), np.uint64).cumprod()

    def __call__(self, starts: Indices, ends: Indices) -> NDArray[np.uint64]:
        starts, ends = self._position[starts], self._position[ends]
        return (self._prefix[ends] - self._prefix[starts]) * self._shift[starts] * np.uint64(_BASE)


def _keys(hashes: NDArray[np.uint64]) -> NDArray[np.uint32]:
    return (hashes >> np.uint64(32 + _CODE_BITS)).astype(np.uint32)


@dataclass(frozen=True)
class Gazetteer:
    entries: NDArray[np.uint32]  # sorted; a title's hash, with its code less one in the low bits

    @classmethod
    def of(cls, titles: Mapping[str, tuple[str, bool]]) -> "Gazetteer":
        """From each title's class, and whether its page is long."""
        bounds = np.cumsum([0, *map(len, titles)])
        keys = _keys(SpanHasher(code_points("".join(titles)))(bounds[:-1], bounds[1:]))
        codes = np.array([2 * CLASSES.index(kind) + long for kind, long in titles.values()], np.uint32)
        return cls(np.unique(keys << _CODE_BITS | codes))

    def codes(self, hashes: NDArray[np.uint64]) -> NDArray[np.uint32]:
        keys = _keys(hashes)
        found = self.entries.take(self.entries.searchsorted(keys << _CODE_BITS), mode="clip")
        return np.where(found >> _CODE_BITS == keys, found % 2**_CODE_BITS + 1, 0)

    def save(self, folder: str) -> None:
        save_part(folder, "gazetteer", {"entries": torch.from_numpy(self.entries.view(np.int32))}, {})


@cache
def load_gazetteer(folder: str | None = None) -> Gazetteer:
    return Gazetteer(load_part(folder, "gazetteer")[0]["entries"].numpy().view(np.uint32))
