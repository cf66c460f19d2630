"""What the sieves decided, as columns."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from korcoref_core.document import Document
from korcoref_core.sieves import PRECISE_SIEVES
from korcoref_models.analysis.features import flat
from korcoref_models.batching import Indices
from korcoref_models.coreference.columns import Columns
from korcoref_models.coreference.traits import trait

# These sieves join names by spelling alone, even where one is a mere piece of a longer phrase.
_BY_SPELLING = frozenset({"exact_name", "partial_name", "place_name"})
_VOUCHING = PRECISE_SIEVES - _BY_SPELLING


def _entities(size: int, anaphors: Indices, antecedents: Indices) -> Indices:
    graph = coo_array((np.ones(len(anaphors)), (anaphors, antecedents)), shape=(size, size))
    return connected_components(graph, directed=False)[1].astype(np.int64) + 1


def add_guide(columns: Columns, documents: Sequence[Document]) -> Indices:
    """Adds what the sieves decided, and returns the trait of the sieve that linked each candidate."""
    size = len(columns["document"])
    shifts = np.cumsum([0, *(len(document.candidates) for document in documents)])
    anaphors = flat([[link.anaphor for link in document.links] for document in documents], shifts)
    antecedents = flat([[link.antecedent for link in document.links] for document in documents], shifts)
    sieves = [link.by for document in documents for link in document.links]
    precise = np.fromiter(map(PRECISE_SIEVES.__contains__, sieves), bool)
    columns["entity"] = _entities(size, anaphors, antecedents)
    columns["precise"] = _entities(size, anaphors[precise], antecedents[precise])
    columns["settled"] = np.bincount(anaphors[precise], minlength=size) > 0
    vouching = np.fromiter(map(_VOUCHING.__contains__, sieves), bool)
    columns["vouched"] = np.bincount(np.append(anaphors[vouching], antecedents[vouching]), minlength=size) > 0
    columns["guide"] = np.full(size, -1)
    columns["guide"][anaphors[::-1]] = antecedents[::-1]
    for role in ("speaker", "addressee"):
        columns[role] = columns["entity"][columns[role] + columns["document_start"]] * (columns[role] >= 0)
    trait_of = {sieve: trait("sieve", sieve) for sieve in set(sieves)}
    traits = np.zeros(size, np.int64)
    traits[anaphors[::-1]] = [trait_of[sieve] for sieve in reversed(sieves)]
    return traits
