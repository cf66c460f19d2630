"""Shares the training text out between the term vectors and the linker's network."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

from korcoref_core.files import read_json_lines
from korcoref_core.knowledge.names import NameKind
from korcoref_core.knowledge.pages import split_title
from korcoref_core.knowledge.terms import analysed, text_terms
from korcoref_models.linking.evidence import PAGE_TERMS
from korcoref_models.linking.knowledge_base import KnowledgeBase
from korcoref_models.training.link_examples import (
    Example,
    NameSwapper,
    is_held_out,
    page_number,
    subject_examples,
)

_ARTICLE_CHARACTERS = 2000


class LinkCorpus:
    """The network must meet pages that the term vectors have not learnt by heart, as it will in use.

    Pages that share their name are what linkers are tested on, so only those with labelled passages are read.
    """

    def __init__(self, kb: KnowledgeBase, article_paths: Sequence[str], labelled: Iterable[Example]) -> None:
        self._kb, self._paths = kb, article_paths
        ids, titles = zip(*map(kb.id_and_title, range(len(kb))))
        names = [split_title(title)[0] for title in titles]
        shared = {name for name, count in Counter(names).items() if count > 1}
        name_of, rows, _ = kb.find(names)
        shared.update(names[i] for i in name_of[kb.name_kinds[rows] == NameKind.DISAMBIGUATION])
        seen = {example.document.id for example in labelled}
        self._for_network: dict[str, int] = {}
        self._for_vectors: dict[str, int] = {}
        for page, (page_id, name) in enumerate(zip(ids, names)):
            if page_id in seen or not (is_held_out(page_id) or name in shared):
                network = page_id in seen or page_number(page_id) % 5 == 1
                (self._for_network if network else self._for_vectors)[page_id] = page

    def _articles(self, wanted: dict[str, int]) -> Iterator[tuple[int, str]]:
        for path in self._paths:
            for article in read_json_lines(path, "id", "text"):
                if (page := wanted.get(str(article["id"]))) is not None:
                    yield page, article["text"]

    def examples(self, swapper: NameSwapper, random: Random) -> Iterator[Example]:
        for page, text in self._articles(self._for_network):
            is_person = bool(self._kb.life_spans[page])
            for example in subject_examples(self._kb.id_and_title(page)[1], text, is_person, random):
                yield example
                if is_person and random.random() < 0.5:
                    yield from swapper.stranger_in(example)

    def terms(self) -> tuple[NDArray[np.int32], list[tuple[int, list[int]]]]:
        """The descriptions and articles that `train_term_vectors` takes."""
        pages = list(self._for_vectors.values()) or list(self._for_network.values())
        row_of = {page: row for row, page in enumerate(pages)}
        articles = []
        for page, text in self._articles(self._for_vectors):
            body = text[:_ARTICLE_CHARACTERS].partition("다.")[2]  # the first sentence is the description
            if terms := text_terms(*analysed(body))[1]:
                articles.append((row_of[page], terms))
        return self._kb.padded_terms(np.array(pages, np.int64), PAGE_TERMS), articles
