"""Batches that need no padding, so that a sequence's result does not depend on the others."""

from collections.abc import Iterator

import numpy as np

from korcoref_models.batching import Indices


def equal_size_batches(sizes: Indices, max_cells: int) -> Iterator[Indices]:
    """Indices of sequences of one size, about `max_cells` cells at a time."""
    for size in np.unique(sizes):
        alike = np.flatnonzero(sizes == size)
        yield from np.array_split(alike, -(-len(alike) // max(max_cells // size, 1)))
