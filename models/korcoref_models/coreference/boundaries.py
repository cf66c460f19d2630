"""Where a description of a person may start, besides where the rules start it."""

import numpy as np
from numpy.typing import NDArray

from korcoref_models.analysis.features import SHAPE, TAG, TAGS
from korcoref_models.batching import Indices
from korcoref_models.coreference.columns import Columns

# In words from the rules' start. One more option follows these: the whole phrase, with its modifiers.
_SHIFTS = np.array([0, -1, -2, 1])
N_STARTS = len(_SHIFTS) + 1
_IS_MARK = np.array([tag.startswith(("S", "W")) and tag not in ("SL", "SH", "SN") for tag in TAGS])


def start_options(columns: Columns, rows: NDArray[np.int32]) -> Indices:
    """(mention, option): a morpheme of its phrase, or -1. Option 0 is the rules' start."""
    first, word_starts = columns["first"], (rows[:, SHAPE] & 1).nonzero()[0]
    word = word_starts.searchsorted(first, side="right") - 1
    options = np.column_stack([word_starts.take(word[:, None] + _SHIFTS, mode="clip"), columns["extent"]])
    marks_before = np.append(0, _IS_MARK[rows[:, TAG]].cumsum())
    possible = (
        (columns["is_nominal"] & columns["said_human"] & ~columns["given"] & ~columns["vouched"])[:, None]
        & (options >= columns["extent"][:, None])
        & (options <= columns["head_first"][:, None])
        & (marks_before[options] == marks_before[first, None])
    )
    options[~possible] = -1
    options[:, 0] = first
    for option in range(1, N_STARTS):
        options[(options[:, :option] == options[:, option, None]).any(1), option] = -1
    return options
