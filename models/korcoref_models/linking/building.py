"""Builds a knowledge base from pages."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from korcoref_core.knowledge.names import SPELLING_BITS, NameKind, name_code, page_names
from korcoref_core.knowledge.pages import Page
from korcoref_core.knowledge.popularity import count_mentions, usefulness
from korcoref_core.knowledge.terms import TERM_BYTES, page_terms
from korcoref_models.linking.knowledge_base import LOG_STEPS, KnowledgeBase

MAX_TERMS = 20
COMPACT_TERMS = 13
SMALLEST_ENCYCLOPEDIA = 20_000

# How many pages one name may lead to by one kind of name. The most useful stay.
_MOST_PAGES = {NameKind.STATED: 8, NameKind.STEM: 4, NameKind.TAIL: 4, NameKind.HEAD: 4}

_Name = tuple[int, int, int]  # code, kind, page


def build_knowledge_base(pages: Sequence[Page], max_pages: int | None = None) -> KnowledgeBase:
    """With `max_pages` it is compact: the most useful pages, with fewer terms and no descriptions."""
    mentions = count_mentions(pages)
    targets: list[Page] = []
    signposts: list[Page] = []
    for page in pages:
        (signposts if page.is_disambiguation else targets).append(page)
    targets.sort(key=lambda page: (-usefulness(page, mentions[page.name]), page.id))
    kept = targets[:max_pages]
    names = _name_table(kept, signposts, omitted=targets[len(kept) :])

    width = COMPACT_TERMS if max_pages else MAX_TERMS
    terms, qualifier_terms = [], []
    for page in tqdm(kept, desc="encoding", unit=" pages", disable=None):
        ordered, qualifying = page_terms(page)
        terms.append(np.array(ordered[:width], "<i4").tobytes())
        qualifier_terms.append(min(qualifying, width))
    labels = [f"{page.id}\0{page.title}".encode() for page in kept]
    descriptions = [] if max_pages else [page.description.encode() for page in kept]
    return KnowledgeBase(
        name_codes=names[:, 0].copy(),
        name_kinds=names[:, 1].astype(np.uint8),
        name_pages=names[:, 2].astype(np.int32),
        labels=_joined(labels),
        label_bounds=_bounds(labels).astype(np.int32),
        terms=_joined(terms).reshape(-1, 4)[:, :TERM_BYTES].copy(),
        term_bounds=(_bounds(terms) // 4).astype(np.int32),
        qualifier_terms=np.array(qualifier_terms, np.uint8),
        log_lengths=_logarithms(page.length for page in kept),
        log_mentions=_logarithms(mentions[page.name] for page in kept),
        life_spans=np.array([page.has_life_span for page in kept], bool),
        descriptions=_joined(descriptions),
        description_bounds=_bounds(descriptions) if descriptions else np.zeros(0, np.int64),
        encyclopedic=sum(page.length > 0 for page in pages) >= max(SMALLEST_ENCYCLOPEDIA, len(pages) / 2),
    )


def _name_table(
    kept: Sequence[Page], signposts: Sequence[Page], omitted: Sequence[Page]
) -> NDArray[np.int64]:
    # A compact knowledge base is for detected names, which are never looked up by a title's first words.
    names = [name for name in _names_of(kept) if not omitted or name[1] != NameKind.HEAD]
    keys = {code >> SPELLING_BITS for code, _, _ in names}
    other_bearers = chain(
        ((page, NameKind.DISAMBIGUATION) for page in signposts),
        ((page, NameKind.OMITTED_TITLE if page.name == page.title else NameKind.OMITTED) for page in omitted),
    )
    for page, kind in other_bearers:
        if (code := name_code(page.name)) >> SPELLING_BITS in keys:
            names.append((code, kind, -1))
    table = np.array(names, np.int64).reshape(-1, 3)
    return table[np.lexsort(table.T[::-1])]


def _names_of(pages: Sequence[Page]) -> Iterator[_Name]:
    """Each name of each page once, under its surest kind."""
    taken: defaultdict[NameKind, Counter[int]] = defaultdict(Counter)
    for number, page in enumerate(pages):
        seen = set()
        for name, kind in sorted(page_names(page), key=lambda named: named[1]):
            code = name_code(name)
            key = code >> SPELLING_BITS
            if key in seen or not name.strip():
                continue
            seen.add(key)
            if kind in _MOST_PAGES:
                taken[kind][key] += 1
                if taken[kind][key] > _MOST_PAGES[kind]:
                    continue
            yield code, kind, number


def _joined(parts: Iterable[bytes]) -> NDArray[np.uint8]:
    return np.frombuffer(b"".join(parts), np.uint8)


def _bounds(parts: Iterable[Sized]) -> NDArray[np.int64]:
    return np.cumsum([0, *map(len, parts)], dtype=np.int64)


def _logarithms(counts: Iterable[int]) -> NDArray[np.uint8]:
    return (LOG_STEPS * np.log1p(np.fromiter(counts, float))).round().clip(0, 255).astype(np.uint8)
