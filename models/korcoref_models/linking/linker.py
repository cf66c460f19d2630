"""The linking step."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np
import torch

from korcoref_core.document import Document
from korcoref_models.devices import torch_device
from korcoref_models.linking.candidates import Candidates, find_candidates
from korcoref_models.linking.evidence import EvidenceReader
from korcoref_models.linking.knowledge_base import KnowledgeBase
from korcoref_models.linking.network import LinkerNetwork, NetworkSettings
from korcoref_models.linking.queries import Query, entity_queries, span_query
from korcoref_models.linking.term_vectors import TermVectors
from korcoref_models.model_folder import load_part, save_part
from korcoref_models.vectors import load_vectors

PART = "linker"
# The least probability at which a page is linked. A wrong link is worse than none.
CHOSEN_THRESHOLD = 0.4  # where the user chose the span, or the pages
ENTITY_THRESHOLD = 0.6
PERSON_THRESHOLD = 0.8  # most people have no page, and many have the name of someone who does


class PageLink(NamedTuple):
    kb_id: str | None = None
    title: str | None = None
    score: float = 0.0  # the probability of the best page, also where it is too low to link


def save_linker(folder: str, vectors: TermVectors, network: LinkerNetwork) -> None:
    both = torch.nn.ModuleDict({"terms": vectors, "network": network})
    save_part(folder, PART, both.state_dict(), asdict(network.settings))


def load_linker(model: str | None) -> tuple[TermVectors, LinkerNetwork]:
    tensors, settings = load_part(model, PART)
    network = LinkerNetwork(NetworkSettings(**settings))
    vectors = TermVectors(load_vectors(model), tensors["terms.common"], network.settings.topic_dimensions)
    torch.nn.ModuleDict({"terms": vectors, "network": network}).load_state_dict(tensors)
    return vectors, network.eval()


@dataclass(frozen=True)
class Linker:
    kb: KnowledgeBase
    reader: EvidenceReader
    network: LinkerNetwork

    @classmethod
    def load(cls, model: str | None = None, kb: str | None = None, device: str = "cpu") -> "Linker":
        """A `model` or `kb` of None is the shipped one."""
        where = torch_device(device)
        vectors, network = load_linker(model)
        return cls(
            KnowledgeBase.open(kb), EvidenceReader(load_vectors(model), vectors, where), network.to(where)
        )

    def __call__(self, documents: list[Document]) -> None:
        """Sets `kb_id` and `kb_title` on the entities."""
        asked = [pair for document in documents for pair in entity_queries(document)]
        for (entity, _), link in zip(asked, self.link([query for _, query in asked])):
            entity.kb_id, entity.kb_title = link.kb_id, link.title

    def link_given_spans(self, documents: list[Document]) -> list[list[PageLink]]:
        """For each document, a link for each of its `given_spans`."""
        asked = [
            [span_query(document, document.clean.clean_span(*span)) for span in document.given_spans or ()]
            for document in documents
        ]
        links = iter(self.link([query for queries in asked for query in queries]))
        return [[next(links) for _ in queries] for queries in asked]

    def link(self, queries: Sequence[Query]) -> list[PageLink]:
        """The queries of one document must be together."""
        links = [PageLink()] * len(queries)
        for number, page, score in self.best_pages(queries, find_candidates(self.kb, queries)):
            if score >= self._threshold(queries[number]):
                links[number] = PageLink(*self.kb.id_and_title(page), score)
            else:
                links[number] = PageLink(score=score)
        return links

    def _threshold(self, query: Query) -> float:
        if query.given or not self.kb.encyclopedic:
            return CHOSEN_THRESHOLD
        return PERSON_THRESHOLD if query.type == "PS" else ENTITY_THRESHOLD

    @torch.inference_mode()
    def best_pages(self, queries: Sequence[Query], candidates: Candidates) -> list[tuple[int, int, float]]:
        """The number of each query that has a candidate, its likeliest page, and that page's probability."""
        pairs = candidates[candidates.pages >= 0]
        if not len(pairs.pages):
            return []
        log_probabilities, _ = self.network(self.reader(self.kb, queries, candidates))
        # Rounded, so that the last bits, which vary with the batch, decide no tie.
        scores = log_probabilities.exp().cpu().double().numpy().round(4)
        order = np.lexsort((pairs.pages, -scores, pairs.queries))
        best = order[np.flatnonzero(np.diff(pairs.queries, prepend=-1))]
        return list(zip(pairs.queries[best].tolist(), pairs.pages[best].tolist(), scores[best].tolist()))
