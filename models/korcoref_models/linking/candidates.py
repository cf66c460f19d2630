"""The pages that each query may mean."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from korcoref_core.knowledge.names import NameKind
from korcoref_models.batching import Indices
from korcoref_models.linking.knowledge_base import KnowledgeBase
from korcoref_models.linking.queries import Query

_SHORT_NAME = 4  # characters


@dataclass(frozen=True)
class Candidates:
    """One row per match, in the order of the queries. A page of -1 is another bearer of the name."""

    queries: Indices
    pages: Indices
    kinds: Indices
    same_spelling: NDArray[np.bool_]

    def __getitem__(self, rows: NDArray[np.bool_] | Indices) -> "Candidates":
        return Candidates(self.queries[rows], self.pages[rows], self.kinds[rows], self.same_spelling[rows])


def find_candidates(kb: KnowledgeBase, queries: Sequence[Query]) -> Candidates:
    """Each query's candidates come from the first of its names that leads to a page."""
    tried = [(number, *name) for number, query in enumerate(queries) for name in _names_to_try(query, kb)]
    name_of, rows, same_spelling = kb.find([name for _, name, _, _ in tried])
    owners, loosest, strict = (
        np.array([(n, k, s) for n, _, k, s in tried], np.int64).reshape(-1, 3)[name_of].T
    )
    found = Candidates(
        owners, kb.name_pages[rows].astype(np.int64), kb.name_kinds[rows].astype(np.int64), same_spelling
    )

    def any_of_query(rows: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.bincount(owners[rows], minlength=len(queries))[owners] > 0

    leads = found.pages >= 0
    usable = leads & (found.kinds <= loosest) & (same_spelling | (strict == 0))
    chosen = np.full(len(queries), len(tried))
    np.minimum.at(chosen, owners[usable], name_of[usable])
    keep = (usable | ~leads) & (name_of == chosen[owners])

    # A common noun is linked only as the name of a national body: 국회, but not 경찰 or 위원회.
    common = ~np.array([query.proper for query in queries], bool)[owners]
    keep &= ~(common & kb.encyclopedic & (found.kinds == NameKind.TITLE))

    national = np.unique(owners[keep & (found.kinds == NameKind.NATIONAL)])
    keep &= ~np.isin(owners, [number for number in national if queries[number].follows_other_place])

    # Where a page owns the name, only an editor means by it a page whose title merely ends so.
    detected = ~np.array([query.given for query in queries], bool)[owners]
    owned = any_of_query(
        keep & ((found.kinds <= NameKind.NATIONAL) | (found.kinds == NameKind.OMITTED_TITLE))
    )
    keep &= ~(detected & owned & (found.kinds == NameKind.TAIL))
    return found[keep & any_of_query(keep & leads)]


def _names_to_try(query: Query, kb: KnowledgeBase) -> Iterator[tuple[str, NameKind, bool]]:
    """Each name, the least sure kind that it may match, and whether it must be spelt exactly so."""
    name, *others = query.names
    if word := query.word_before:  # the span is 국방부, but the text says 미국 국방부
        yield f"{word} {name}", NameKind.ALIAS, True
    if query.given:
        yield name, NameKind.HEAD, False
    elif not kb.encyclopedic:  # a user's list holds just the names that they are looking for
        yield name, NameKind.TAIL if query.type == "PS" else NameKind.STEM, False
    elif len(name) > 1 or query.type != "PS":
        partial = query.type == "PS" or len(name) > _SHORT_NAME  # 바이든, 반구대 암각화
        loosest = NameKind.NATIONAL if not query.proper else NameKind.TAIL if partial else NameKind.STEM
        yield name, loosest, name.isascii() and len(name) <= _SHORT_NAME
    for other in others:
        if not (other.isascii() and kb.encyclopedic):  # a text may coin any acronym
            yield other, NameKind.STATED, False
