"""Recovers Kiwi's morpheme vectors, which its API shows only as cosines."""

import numpy as np
import torch
from tqdm import tqdm

from korcoref_core.morphology import kiwi
from korcoref_models.vectors import MorphemeVectors

_KIWI_DIMENSIONS = 256
_ANCHORS = 300
_EVERY_MORPHEME = 1_000_000


def extract_vectors(dimensions: int, seed: int) -> MorphemeVectors:
    """With C the cosines to some anchors and UΛUᵀ the anchors' own rows of it, the vectors are C·U·Λ^-½."""
    everything = kiwi().most_similar_morphemes(("사람", "NNG"), top_n=_EVERY_MORPHEME)
    morphemes = sorted((m for m in everything if m.form), key=lambda m: m.id)
    row_of = {m.id: row for row, m in enumerate(morphemes)}
    anchors = np.random.default_rng(seed).choice(len(morphemes), _ANCHORS, replace=False)
    cosines = np.zeros((len(morphemes), _ANCHORS))
    for column, anchor in enumerate(tqdm(anchors, desc="anchors", disable=None)):
        similar = kiwi().most_similar_morphemes(morphemes[anchor].id, top_n=_EVERY_MORPHEME)
        rows, scores = zip(*((row_of[m.id], m.score) for m in similar if m.id in row_of))
        cosines[rows, column] = scores
        cosines[anchor, column] = 1
    values, axes = np.linalg.eigh(cosines[anchors])
    vectors = cosines @ axes[:, -_KIWI_DIMENSIONS:] / np.sqrt(values[-_KIWI_DIMENSIONS:])

    # Senses of one form and tag share the vector of the first, which is the commonest.
    kept: dict[tuple[str, str], int] = {}
    for row, morpheme in enumerate(morphemes):
        kept.setdefault((morpheme.form, morpheme.tag.partition("-")[0]), row)
    vectors = vectors[list(kept.values())]
    vectors -= vectors.mean(0)
    components = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :dimensions]
    reduced = vectors @ components
    table = np.vstack([np.zeros(dimensions), reduced / reduced.std()])
    return MorphemeVectors(torch.from_numpy(table).float(), {key: row for row, key in enumerate(kept, 1)})
