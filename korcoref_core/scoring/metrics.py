"""MUC, B³ and CEAF as the CoNLL reference scorer has them (Pradhan et al. 2014), and LEA (Moosavi and
Strube 2016). All follow from how many mentions each key entity shares with each response entity."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from korcoref_core.scoring.scores import METRICS, Scores

Pairs = Mapping[tuple[int, int], float]  # by key entity and response entity


def score_clusters(key: Sequence[Sequence[Hashable]], response: Sequence[Sequence[Hashable]]) -> Scores:
    """Scores two partitions, in which equal mentions match."""
    entity_of = {mention: k for k, cluster in enumerate(key) for mention in cluster}
    shared = Counter(
        (entity_of[mention], r)
        for r, cluster in enumerate(response)
        for mention in cluster
        if mention in entity_of
    )
    key_sizes, response_sizes = [len(c) for c in key], [len(c) for c in response]
    sizes = [(n, key_sizes[k], response_sizes[r]) for (k, r), n in shared.items()]
    recall = _one_side(sizes, key_sizes)
    precision = _one_side([(n, r, k) for n, k, r in sizes], response_sizes)

    similarity = {(k, r): 2 * n / (key_sizes[k] + response_sizes[r]) for (k, r), n in shared.items()}
    entities, mentions = _best_pairing(similarity), _best_pairing(shared)
    counts = {metric: recall[metric] + precision[metric] for metric in recall} | {
        "ceafe": (entities, len(key), entities, len(response)),
        "ceafm": (mentions, sum(key_sizes), mentions, sum(response_sizes)),
    }
    return Scores(tuple(float(count) for metric in METRICS for count in counts[metric]))


def _one_side(overlaps: list[tuple[int, int, int]], sizes: list[int]) -> dict[str, tuple[float, ...]]:
    """Recall's numerators and denominators, from each overlap's (shared, own size, other size)."""
    total = sum(sizes)
    return {
        "muc": (sum(n - 1 for n, _, _ in overlaps), total - len(sizes)),
        "bcub": (sum(n * n / own for n, own, _ in overlaps), total),
        # A singleton has one link, to itself, which only another singleton has too.
        "lea": (sum(n * (n - 1) / (own - 1) if own > 1 else other == 1 for n, own, other in overlaps), total),
        "mentions": (sum(n for n, _, _ in overlaps), total),
    }


def _best_pairing(similarity: Pairs) -> float:
    """The best total of a one-to-one pairing. Connected groups are solved apart, to keep matrices small."""
    from scipy.cluster.hierarchy import DisjointSet  # slow to import
    from scipy.optimize import linear_sum_assignment

    connected = DisjointSet(entity for k, r in similarity for entity in (k, ~r))
    for k, r in similarity:
        connected.merge(k, ~r)
    groups = defaultdict(list)
    for pair in similarity:
        groups[connected[pair[0]]].append(pair)
    total = 0.0
    for pairs in groups.values():
        if len(pairs) == 1:
            total += similarity[pairs[0]]
            continue
        rows, columns = (np.unique(side, return_inverse=True)[1] for side in zip(*pairs))
        matrix = np.zeros((rows.max() + 1, columns.max() + 1))
        matrix[rows, columns] = [similarity[pair] for pair in pairs]
        total += matrix[linear_sum_assignment(matrix, maximize=True)].sum()
    return total
