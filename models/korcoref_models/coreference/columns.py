"""Facts about a batch's mentions, as one array for each fact."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from korcoref_models.batching import Indices

_STEPS = np.array([0, 1, 2, 3, 4, 6, 9, 14, 22, 40, 80, 200])

Columns = dict[str, NDArray[Any]]


def bucket(values: Indices) -> Indices:
    """Counts and distances on a roughly logarithmic scale, from 0 to 11."""
    return _BUCKETS.take(values, mode="clip")


_BUCKETS = _STEPS.searchsorted(np.arange(_STEPS[-1] + 1), side="right") - 1
N_BUCKETS = len(_STEPS)


def group_ids(columns: Columns, values: Indices) -> Indices:
    """Numbers the groups of mentions that share a document and a value."""
    return np.unique(columns["document"] << 32 | values, return_inverse=True)[1]


def mean_by_key(columns: Columns, values: Tensor) -> Tensor:
    groups = torch.from_numpy(group_ids(columns, columns["key"]))
    return torch.zeros_like(values).index_add_(0, groups, values)[groups] / groups.bincount()[groups, None]
