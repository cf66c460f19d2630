"""A topic vector for each term: a linear map of Kiwi's vector, corrected for the commonest terms."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from korcoref_core.knowledge.terms import CONTENT_TAGS, LAST_YEAR, term_of
from korcoref_models.batching import Indices
from korcoref_models.vectors import MorphemeVectors

RAREST = 255


class TermVectors(nn.Module):
    """Row 0 is zero, and stands for padding and unknown terms. Years share the row of their decade."""

    common: Tensor
    rarity: Tensor  # of the common terms: inverse document frequency, from 0 to RAREST

    def __init__(self, kiwi: MorphemeVectors, common: Tensor, dimensions: int) -> None:
        super().__init__()
        self.register_buffer("common", common)
        self.register_buffer("rarity", torch.zeros(len(common), dtype=torch.uint8))
        self.corrections = nn.Parameter(torch.zeros(len(common), dimensions))
        self.projection = nn.Linear(kiwi.table.shape[1], dimensions, bias=False)

        known = [(term_of(form, tag), row) for (form, tag), row in kiwi.rows.items() if tag in CONTENT_TAGS]
        terms, kiwi_rows = np.array([(0, 0), *known, *((term, 0) for term in common.tolist())]).T
        self._terms, first = np.unique(terms, return_index=True)
        self._kiwi = kiwi.table[kiwi_rows[first]]
        self._common_rows = torch.from_numpy(self.rows(common.numpy()))

    def rows(self, terms: NDArray[np.integer]) -> Indices:
        terms = by_decade(terms)
        rows = np.searchsorted(self._terms, terms).clip(max=len(self._terms) - 1)
        return rows * (self._terms[rows] == terms)

    def table(self) -> Tensor:
        device = self.corrections.device
        return self.projection(self._kiwi.to(device)).index_add(
            0, self._common_rows.to(device), self.corrections
        )

    def rarities(self) -> Tensor:
        """For each row, from 0 to 1."""
        return torch.ones(len(self._terms)).index_put((self._common_rows,), self.rarity.cpu() / RAREST)


def by_decade(terms: NDArray[np.integer]) -> NDArray[np.integer]:
    return np.where(terms <= LAST_YEAR, terms - terms % 10, terms)
