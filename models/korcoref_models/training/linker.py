"""Trains the linker's network."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from korcoref_core.errors import InputError
from korcoref_models.linking.candidates import Candidates, find_candidates
from korcoref_models.linking.evidence import Evidence, EvidenceReader
from korcoref_models.linking.knowledge_base import KnowledgeBase
from korcoref_models.linking.network import LinkerNetwork, NetworkSettings
from korcoref_models.linking.queries import Query
from korcoref_models.training.link_examples import Example, Label, Origin
from korcoref_models.training.loop import fit

_EXAMPLES_PER_BATCH = 160

# What each origin weighs, with the right page present and with it removed.
PRESENT = {
    Origin.EDITOR: 2.0,
    Origin.SUBJECT: 1.0,
    Origin.OBVIOUS: 0.3,
    Origin.STRANGER: 0.5,
    Origin.ROLE: 0.5,
}
REMOVED = {Origin.EDITOR: 0.2, Origin.SUBJECT: 0.5, Origin.OBVIOUS: 0.05}


@dataclass(frozen=True)
class View:
    """A knowledge base that the examples are linked to, and how much that counts."""

    kb: KnowledgeBase
    weights: dict[Origin, float]
    share: float = 1.0  # of the examples
    remove_right_page: bool = False


class Batch(NamedTuple):
    evidence: Evidence
    right: Tensor  # for each pair
    weights: Tensor  # for each mention


def views_of(full: KnowledgeBase, compact: KnowledgeBase | None) -> list[View]:
    """One network serves Wikipedia, a cut of it, and a user's list, where a match is seldom chance."""
    listed = replace(full, encyclopedic=False)
    unranked = replace(listed, log_lengths=np.zeros_like(full.log_lengths))
    trusting = {**PRESENT, Origin.STRANGER: 0.05}
    return [
        View(full, PRESENT),
        View(full, REMOVED, remove_right_page=True),
        *([View(compact, PRESENT, 0.5)] if compact else []),
        View(listed, trusting, 0.12),
        View(unranked, trusting, 0.25),
        View(unranked, {Origin.SUBJECT: 0.1}, 0.25, remove_right_page=True),
    ]


def right_pages(
    kb: KnowledgeBase, candidates: Candidates, labels: Sequence[Label | None]
) -> NDArray[np.bool_]:
    """Which candidates are what their query's label says."""
    title = cache(lambda page: kb.id_and_title(page)[1])
    pairs = zip(candidates.pages.tolist(), (labels[query] for query in candidates.queries))
    return np.array(
        [page >= 0 and label is not None and title(page) == label.title for page, label in pairs], bool
    )


def make_batch(
    reader: EvidenceReader,
    kb: KnowledgeBase,
    queries: Sequence[Query],
    candidates: Candidates,
    right: NDArray[np.bool_],
    weights: NDArray[np.float32],
) -> Batch:
    evidence, pages = reader(kb, queries, candidates), candidates.pages >= 0
    weights = weights[np.unique(candidates.queries[pages])]
    return Batch(
        evidence, *(torch.from_numpy(array).to(evidence.widths.device) for array in (right[pages], weights))
    )


def training_batches(
    reader: EvidenceReader, views: Sequence[View], examples: Sequence[Example], random: Random
) -> list[Batch]:
    shuffled = random.sample(examples, len(examples))
    batches = []
    for start in range(0, len(shuffled), _EXAMPLES_PER_BATCH):
        chosen = shuffled[start : start + _EXAMPLES_PER_BATCH]
        if parts := [part for view in views for part in _viewed(reader, view, chosen, random)]:
            batches.append(_joined(parts))
    return batches


def _viewed(
    reader: EvidenceReader, view: View, examples: Sequence[Example], random: Random
) -> Iterator[Batch]:
    def weight(label: Label | None) -> float:
        return label.weight * view.weights.get(label.origin, 0) if label else 0

    asked = [
        pair
        for example in examples
        if any(weight(label) for _, label in example.queries) and random.random() < view.share
        for pair in example.queries
    ]
    queries, labels = [query for query, _ in asked], [label for _, label in asked]
    candidates = find_candidates(view.kb, queries)
    right = right_pages(view.kb, candidates, labels)
    if view.remove_right_page:
        candidates, right = candidates[~right], right[~right]
    if (candidates.pages >= 0).any():
        yield make_batch(
            reader, view.kb, queries, candidates, right, np.array([*map(weight, labels)], np.float32)
        )


def _joined(parts: Sequence[Batch]) -> Batch:
    shifted, mentions = [], 0
    for evidence, _, weights in parts:
        shifted.append(
            evidence._replace(
                mention_of=evidence.mention_of + mentions, document_of=evidence.document_of + mentions
            )
        )
        mentions += len(weights)
    right, weights = torch.cat([part.right for part in parts]), torch.cat([part.weights for part in parts])
    return Batch(Evidence(*map(torch.cat, zip(*shifted))), right, weights)


def train_network(
    settings: NetworkSettings, batches: Sequence[Batch], epochs: int, seed: int
) -> LinkerNetwork:
    if not batches:
        raise InputError("no labelled span of the training files has a candidate in the knowledge base")
    torch.manual_seed(seed)
    random = Random(seed)
    network = LinkerNetwork(settings).to(batches[0].weights.device)
    order = [batch for _ in range(epochs) for batch in random.sample(batches, len(batches))]

    def loss(batch: Batch) -> Tensor:
        evidence, right, weights = batch
        pages, nil = network(evidence)
        truth = nil.index_put((evidence.mention_of[right],), pages[right])
        return -(truth * weights)[weights > 0].sum() / _EXAMPLES_PER_BATCH

    fit("linker", network, map(loss, order), len(order), 4e-3)
    return network
