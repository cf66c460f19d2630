"""A padded batch of sentences, with the positions of their words."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from korcoref_models.analysis.features import SHAPE, Sentences
from korcoref_models.batching import Indices, padded_ranges


@dataclass(frozen=True)
class Batch:
    source_rows: Indices  # (sentence, morpheme): where each cell lies in `Sentences.rows`
    rows: Tensor
    mask: Tensor
    word_of: Tensor
    word_first: Tensor  # (sentence, word): its first morpheme
    word_last: Tensor
    word_mask: Tensor

    @classmethod
    def of(cls, sentences: Sentences, chosen: Indices, device: torch.device) -> "Batch":
        starts = sentences.bounds[chosen]
        lengths = sentences.bounds[chosen + 1] - starts
        source_rows, mask = padded_ranges(starts, lengths)
        rows = sentences.rows.take(source_rows, axis=0)
        opens_word = (rows[..., SHAPE] & 1 == 1) & mask
        word_of = opens_word.cumsum(1) - 1
        n_words = word_of[:, -1] + 1
        word_mask = np.arange(n_words.max()) < n_words[:, None]
        bounds = np.repeat(lengths[:, None], word_mask.shape[1] + 1, 1)
        bounds[:, :-1][word_mask] = opens_word.nonzero()[1]
        arrays = rows, mask, word_of, bounds[:, :-1] * word_mask, bounds[:, 1:] - 1, word_mask
        return cls(source_rows, *(torch.from_numpy(array).to(device) for array in arrays))
