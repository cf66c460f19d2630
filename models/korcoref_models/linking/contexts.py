"""The morphemes and terms around each query, as arrays of a fixed width."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from korcoref_core.knowledge.terms import text_terms
from korcoref_models.batching import Indices
from korcoref_models.linking.queries import Query
from korcoref_models.vectors import MorphemeVectors

CONTEXT_TERMS = 96  # shared equally among an entity's mentions
NAME_TERMS = 4
SPAN_MORPHEMES = 4
NEIGHBOURS = 3  # one morpheme before the span and two after


@dataclass(frozen=True)
class Contexts:
    """One row per query; zeros pad."""

    terms: NDArray[np.int32]  # without those of the name
    distances: Indices  # of each of those from its mention, in terms; 1 is next to it
    name_terms: NDArray[np.int32]
    morphemes: (
        Indices  # rows of Kiwi's vectors: the neighbours, the span's first, then its last few backwards
    )
    widths: Indices


def read_contexts(queries: Sequence[Query], kiwi: MorphemeVectors) -> Contexts:
    """The queries of one document must be together."""
    terms: list[int] = [0]
    windows = []  # for each mention: its document's terms and its own, as ranges of `terms`
    morphemes, widths = [], []
    document = None
    for query in queries:
        if query.document is not document:
            document = query.document
            forms, tags = document.morphemes.forms, document.morphemes.tags
            positions, found = text_terms(forms, tags)
            base = len(terms)
            terms += found
        bounds = [query.morphemes(span) for span in query.spans]
        for first, last in bounds:
            windows.append(
                (base, len(terms), base + bisect_left(positions, first), base + bisect_right(positions, last))
            )
        first, last = bounds[0]
        inside = range(last, max(first, last - SPAN_MORPHEMES + 1) - 1, -1)
        row = [
            kiwi.rows.get((forms[i], tags[i]), 0) if 0 <= i < len(forms) else 0
            for i in (first - 1, last + 1, last + 2, first, *inside)
        ]
        morphemes.append(row + [0] * (SPAN_MORPHEMES - len(inside)))
        widths.append(last - first + 1)

    flat, ranges = np.array(terms, np.int32), np.array(windows, np.int64)
    counts = np.array([len(query.spans) for query in queries])[:, None]
    firsts = counts.cumsum()[:, None] - counts
    step, mention = np.divmod(np.arange(CONTEXT_TERMS), counts)
    low, high, start, stop = (column[firsts + mention] for column in ranges.T)
    size = CONTEXT_TERMS // counts
    cells = np.maximum(np.minimum(start - size // 2, high - size), low) + step
    around = flat[cells * (cells < high)]

    own = start[:, :1] + np.arange(NAME_TERMS)
    name_terms = flat[own * (own < stop[:, :1])]
    for column in name_terms.T:
        around[around == column[:, None]] = 0
    distances = np.maximum(start - cells, cells - stop + 1)
    return Contexts(around * (distances > 0), distances, name_terms, np.array(morphemes), np.array(widths))
