"""Groups sequences of similar length, so that little is padded."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]


def length_batches(
    lengths: Sequence[int] | Indices, max_cells: int, max_spread: float = 1.3
) -> list[Indices]:
    """Indices of batches whose padded size is at most `max_cells`, longest sequences first."""
    lengths = np.asarray(lengths, dtype=np.int64)
    order = np.argsort(-lengths, kind="stable")
    descending = -lengths[order]
    batches, done = [], 0
    while done < len(order):
        longest = max(int(-descending[done]), 1)
        similar = int(np.searchsorted(descending, -longest / max_spread, side="right")) - done
        # A small batch costs more in calls than padding would.
        size = max(1, min(max_cells // longest, max(similar, 512 // longest)))
        batches.append(order[done : done + size])
        done += size
    return batches


def padded_ranges(starts: Indices, lengths: Indices) -> tuple[Indices, NDArray[np.bool_]]:
    """Indices that gather ranges of a flat array into a padded batch, and the mask of real cells."""
    steps = np.arange(lengths.max())
    mask = steps < lengths[:, None]
    return starts[:, None] + steps * mask, mask
