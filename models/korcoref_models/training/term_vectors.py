"""Learns topic vectors for terms, by telling which description goes with which passage."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import cross_entropy, embedding_bag, normalize

from korcoref_models.batching import Indices
from korcoref_models.linking.term_vectors import RAREST, TermVectors, by_decade
from korcoref_models.training.loop import optimise
from korcoref_models.vectors import MorphemeVectors

DIMENSIONS = 40
COMMON_TERMS = 17_000
_BATCH = 1024
_PASSAGE_TERMS = 48
_TEMPERATURE = 0.07


def train_term_vectors(
    kiwi: MorphemeVectors,
    descriptions: NDArray[np.int32],
    articles: Sequence[tuple[int, list[int]]],
    steps: int,
    seed: int,
) -> TermVectors:
    """`descriptions` has a row of terms for each page. An article is its page's row, and its own terms."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    texts = [np.array(terms, np.int32) for _, terms in articles]
    uses = by_decade(np.concatenate([descriptions.ravel(), *map(np.unique, texts)]))
    terms, counts = np.unique(uses[uses > 0], return_counts=True)
    commonest = np.sort(np.argsort(-counts, kind="stable")[:COMMON_TERMS])
    vectors = TermVectors(kiwi, torch.from_numpy(terms[commonest].astype(np.int32)), DIMENSIONS)
    rarity = 1 - np.log(counts[commonest] / counts[commonest].min()) / np.log(counts.max() + 1)
    vectors.rarity[:] = torch.from_numpy(rarity * RAREST)

    page_rows, text_rows = (
        vectors.rows(descriptions),
        vectors.rows(np.concatenate([np.zeros(1, np.int32), *texts])),
    )
    sizes = np.array([len(text) for text in texts], np.int64)
    ends = sizes.cumsum() + 1
    pages = np.array([page for page, _ in articles], np.int64)

    def passages(chosen: Indices) -> Indices:
        starts = ends[chosen] - random.integers(np.minimum(_PASSAGE_TERMS, sizes[chosen]), sizes[chosen] + 1)
        cells = starts[:, None] + np.arange(_PASSAGE_TERMS)
        return text_rows[cells * (cells < ends[chosen, None]) * (random.random(cells.shape) < 0.7)]

    def views() -> list[tuple[Indices, Indices]]:
        rows = page_rows[random.integers(len(page_rows), size=_BATCH)]
        half = random.random(rows.shape) < 0.5
        chosen = random.permutation(len(pages))[:_BATCH]
        described = page_rows[pages[chosen]]
        described *= random.random(described.shape) < 0.8
        return [(rows * half, rows * ~half), (described, passages(chosen))][: 1 + bool(articles)]

    optimizer = torch.optim.AdamW(
        [
            {"params": [vectors.corrections], "lr": 0.03, "weight_decay": 0.1},
            {"params": vectors.projection.parameters(), "lr": 0.002},
        ],
        fused=True,
    )

    def loss_at(step: int) -> Tensor:
        table = vectors.table()
        losses = []
        for pair in views():
            left, right = (
                normalize(embedding_bag(torch.from_numpy(rows), table, mode="sum", padding_idx=0))
                for rows in pair
            )
            losses.append(cross_entropy(right @ left.T / _TEMPERATURE, torch.arange(len(left))))
        return torch.stack(losses).sum()

    optimise("term vectors", vectors, optimizer, steps, loss_at)
    return vectors
