"""What the network reads: vectors for each mention and page, and features for each pair of them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import embedding, embedding_bag, normalize

from korcoref_core.knowledge.names import NameKind
from korcoref_core.knowledge.terms import LAST_YEAR
from korcoref_models.batching import Indices
from korcoref_models.linking.candidates import Candidates
from korcoref_models.linking.contexts import Contexts, read_contexts
from korcoref_models.linking.knowledge_base import LOG_STEPS, KnowledgeBase
from korcoref_models.linking.queries import NAMED_TYPES, Query
from korcoref_models.linking.term_vectors import TermVectors
from korcoref_models.vectors import MorphemeVectors

FEATURES = 120
KIWI_COLUMNS = 16
PAGE_TERMS = 20
_PAIRS_AT_ONCE = 512  # so that the term-by-term comparisons stay in the cache
_ADJACENT, _NEAR = 2, 12  # terms


class Evidence(NamedTuple):
    # For each mention that has a candidate
    morphemes: Tensor
    widths: Tensor
    topics: Tensor  # of the context and of the name
    document_of: Tensor
    # For each pair
    mention_of: Tensor
    page_topics: Tensor  # of the description and of its last noun
    features: Tensor


class EvidenceReader:
    def __init__(self, kiwi: MorphemeVectors, vectors: TermVectors, device: torch.device) -> None:
        self._kiwi, self._rows, self._device = kiwi, vectors.rows, device
        self._morphemes = kiwi.table[:, :KIWI_COLUMNS].contiguous().to(device)
        self._table = vectors.table().detach().to(device)
        self._directions = normalize(self._table)
        self._rarities = vectors.rarities().to(device)

    def __call__(self, kb: KnowledgeBase, queries: Sequence[Query], candidates: Candidates) -> Evidence:
        """Mentions are the queries that have a page, and pairs the candidates that are pages, in order."""
        pairs = candidates[candidates.pages >= 0]
        asked, mention_of = np.unique(pairs.queries, return_inverse=True)
        bearers = np.zeros((len(queries), len(NameKind)))
        np.add.at(bearers, (candidates.queries, candidates.kinds), 1)
        queries = [queries[number] for number in asked]
        new_document = [a.document is not b.document for a, b in zip(queries, queries[1:])]
        document_of, owners = self._tensor(np.cumsum([0, *new_document])), self._tensor(mention_of)

        contexts = read_contexts(queries, self._kiwi)
        context_rows = self._tensor(self._rows(contexts.terms))
        context_topics = self._topic(context_rows)
        near_topics = self._topic(context_rows * self._tensor(contexts.distances <= _NEAR))
        name_topics = self._topic(self._tensor(self._rows(contexts.name_terms)))

        terms = kb.padded_terms(pairs.pages, PAGE_TERMS)
        for column in contexts.name_terms[mention_of].T:
            terms[terms == column[:, None]] = 0
        rows = self._tensor(self._rows(terms))
        qualifiers = kb.qualifier_terms[pairs.pages].astype(np.int64).clip(max=PAGE_TERMS - 1)
        page_topics = self._topic(rows)
        heads = self._directions[rows.gather(1, self._tensor(qualifiers)[:, None])[:, 0]]

        priors, shares = _name_features(kb, pairs, mention_of, bearers[asked])
        votes = page_topics * self._tensor(shares).float()[:, None]
        others = normalize(sum_of_others(votes, owners, document_of), eps=1e-3)
        agreement = torch.stack(
            [(page_topics * topics[owners]).sum(1) for topics in (context_topics, near_topics, others)], 1
        )
        overlap = self._term_features(contexts, context_rows, mention_of, terms, rows, qualifiers)
        fit = torch.cat([agreement, overlap], 1)
        best = fit.new_zeros(len(queries), fit.shape[1])
        best.scatter_reduce_(0, owners[:, None].expand_as(fit), fit, "amax", include_self=False)
        plain = [
            priors,
            _query_features(queries, contexts)[mention_of],
            _year_features(contexts, mention_of, terms),
        ]
        return Evidence(
            embedding(self._tensor(contexts.morphemes), self._morphemes),
            self._tensor(contexts.widths),
            torch.cat([context_topics, name_topics], 1),
            document_of,
            owners,
            torch.cat([page_topics, heads], 1),
            torch.cat([fit, fit - best[owners], self._tensor(np.hstack(plain, dtype=np.float32))], 1),
        )

    def _tensor(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self._device)

    def _topic(self, rows: Tensor) -> Tensor:
        return normalize(embedding_bag(rows, self._table, mode="sum"))

    def _term_features(
        self,
        contexts: Contexts,
        context_rows: Tensor,
        mention_of: Indices,
        terms: NDArray[np.int32],
        rows: Tensor,
        qualifiers: Indices,
    ) -> Tensor:
        """How well each term of the page is met in the context: itself or by a similar one, near or far."""
        distance = self._tensor(_distances_to_terms(contexts, mention_of, terms))
        adjacent = np.argsort(np.where(contexts.terms > 0, contexts.distances, 99), 1, kind="stable")[
            :, : 2 * _ADJACENT
        ]
        close = np.take_along_axis(contexts.distances, adjacent, 1) <= _ADJACENT
        adjacent_rows = context_rows.gather(1, self._tensor(adjacent)) * self._tensor(close)
        similarities = []
        for owners, part in zip(self._tensor(mention_of).split(_PAIRS_AT_ONCE), rows.split(_PAIRS_AT_ONCE)):
            page = embedding(part, self._directions).mT
            similarities.append(
                torch.stack(
                    [
                        (embedding(side[owners], self._directions) @ page).amax(1)
                        for side in (context_rows, adjacent_rows)
                    ],
                    1,
                )
            )
        similar, similar_adjacent = torch.cat(similarities).unbind(1)

        real = self._tensor(terms > 0)
        rarity = self._rarities[rows] * real
        place = self._tensor(np.arange(PAGE_TERMS) - qualifiers[:, None])
        qualifying, head = (place < 0) & real, place == 0
        met = distance.isfinite()
        soft = (similar - 0.5).relu() * 2
        columns = [rarity.sum(1).log1p(), qualifying.any(1).float()]
        for match in (met, distance <= _NEAR, distance <= _ADJACENT, soft, (similar_adjacent - 0.4).relu()):
            weighted = match * rarity
            columns += [
                (weighted * rarity).sum(1).log1p(),
                weighted.sum(1) / (rarity.sum(1) + 0.5),
                weighted.amax(1),
                (match * qualifying).sum(1) / qualifying.sum(1).clamp(min=1),
                (match * head).sum(1).float(),
            ]
        return torch.stack(columns, 1)


def sum_of_others(values: Tensor, mention_of: Tensor, document_of: Tensor) -> Tensor:
    """For each mention, the sum of the values of the pairs of the other mentions of its document."""
    own = values.new_zeros(len(document_of), values.shape[1]).index_add(0, mention_of, values)
    return torch.zeros_like(own).index_add(0, document_of, own)[document_of] - own


def _distances_to_terms(
    contexts: Contexts, mention_of: Indices, terms: NDArray[np.int32]
) -> NDArray[np.float32]:
    """From the mention to the nearest use of each term of the page; infinite where there is none."""
    bits = 8  # for the distance, below the mention and the term
    mentions = np.arange(len(contexts.terms))[:, None]
    uses = np.sort((mentions << 32 | contexts.terms) << bits | contexts.distances.clip(0, 255)).ravel()
    wanted = mention_of[:, None] << 32 | terms
    found = uses[np.searchsorted(uses, wanted << bits).clip(max=len(uses) - 1)]
    return np.where((found >> bits == wanted) & (terms > 0), found & 255, np.inf).astype(np.float32)


def _name_features(
    kb: KnowledgeBase, pairs: Candidates, mention_of: Indices, bearers: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """How the name leads to the page, who else bears it, and popularity; and a prior probability."""
    starts = np.flatnonzero(np.diff(mention_of, prepend=-1))
    length = kb.log_lengths[pairs.pages] / LOG_STEPS
    mentions = kb.log_mentions[pairs.pages] / LOG_STEPS * kb.encyclopedic
    sure = pairs.kinds <= NameKind.STATED
    weights = np.exp(length) * np.where(sure, 1, 0.05) * np.where(pairs.kinds <= NameKind.NATIONAL, 4, 1)
    shares = weights / np.add.reduceat(weights, starts)[mention_of]
    columns = [
        pairs.same_spelling,
        pairs.kinds <= NameKind.NATIONAL,
        kb.life_spans[pairs.pages],
        np.full(len(length), kb.encyclopedic),
        length > 0,
        (length - 6) / 2 * kb.encyclopedic,
        (length - 5.5).clip(max=0) * kb.encyclopedic,
        (length - np.maximum.reduceat(length, starts)[mention_of]) / 2,
        mentions / 4,
        (mentions - np.maximum.reduceat(mentions, starts)[mention_of]) / 4,
        shares,
    ]
    kinds = np.eye(NameKind.DISAMBIGUATION)[pairs.kinds]
    return np.column_stack([*columns, kinds, np.log1p(bearers)[mention_of]]), shares


def _query_features(queries: Sequence[Query], contexts: Contexts) -> NDArray[np.float64]:
    described = np.array(
        [
            (
                len(query.names[0]),
                NAMED_TYPES.index(query.type) if query.type in NAMED_TYPES else 3 + (query.type is None),
                query.given,
                query.has_honorific,
                query.has_age,
                query.has_ordinary_role,
                " " in query.names[0],
                query.names[0].isascii(),
            )
            for query in queries
        ]
    )
    sizes = np.eye(6)[described[:, 0].clip(1, 6) - 1]
    amount = np.log1p((contexts.terms > 0).sum(1)) / 2 - 1.5
    return np.column_stack([sizes, np.eye(5)[described[:, 1]], described[:, 2:], amount])


def _year_features(contexts: Contexts, mention_of: Indices, terms: NDArray[np.int32]) -> NDArray[np.float64]:
    """Where the years of the context fall beside those of the page, such as a birth and a death."""

    def extent(terms: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        dated = (terms > 0) & (terms <= LAST_YEAR)
        return np.where(dated, terms, LAST_YEAR).min(1), (terms * dated).max(1)

    earliest, latest = (years[mention_of] for years in extent(contexts.terms))
    born, died = extent(terms)
    both = (latest > 0) & (died > 0)
    gaps = np.column_stack([earliest - born, latest - born, earliest - died, latest - died]) * both[:, None]
    age = (2025 - died) * (died > 0)
    return np.column_stack(
        [latest > 0, died > 0, died > born, np.tanh(gaps / 15), np.tanh(gaps / 100), np.tanh(age / 100)]
    )
