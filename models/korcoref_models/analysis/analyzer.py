"""The `encode` stage: named entities, the tree, and states for later stages."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from korcoref_core.document import Document, NamedEntity
from korcoref_models.analysis.batch import Batch
from korcoref_models.analysis.features import SHAPE, Featurizer, Sentences
from korcoref_models.analysis.network import MENTION_CUES, NAME_TYPES, Encoder, projective_heads
from korcoref_models.batching import length_batches, padded_ranges
from korcoref_models.crf import bio_spans
from korcoref_models.devices import torch_device

_BATCH_MORPHEMES = {"cpu": 6000, "cuda": 100_000}


class Encoded(NamedTuple):
    """The encoder's input and output for a run of sentences. A document's is its `scratch["encoded"]`."""

    rows: Tensor
    morphemes: Tensor
    cues: Tensor
    name_tags: Tensor
    words: Tensor
    arc_lengths: Tensor  # 0 for a root
    labels: Tensor

    def part(self, morphemes: slice, words: slice) -> "Encoded":
        return Encoded(*(t[morphemes] for t in self[:4]), *(t[words] for t in self[4:]))


@torch.no_grad()
def encode(encoder: Encoder, sentences: Sentences) -> Encoded:
    device = encoder.crf.transitions.device
    word_bounds = np.append(0, (sentences.rows[:, SHAPE] & 1).cumsum())[sentences.bounds]
    n_rows, n_words = len(sentences.rows), int(word_bounds[-1])
    # One spare row at the end of each takes the padding.
    out = Encoded(
        torch.from_numpy(sentences.rows),
        torch.empty(n_rows + 1, encoder.sizes.morpheme_state),
        torch.empty(n_rows + 1, len(MENTION_CUES)),
        torch.empty(n_rows + 1, dtype=torch.long),
        torch.empty(n_words + 1, 2 * encoder.sizes.hidden),
        torch.empty(n_words + 1, dtype=torch.long),
        torch.empty(n_words + 1, dtype=torch.long),
    )
    for chosen in length_batches(sentences.lengths, _BATCH_MORPHEMES.get(device.type, 20_000)):
        batch = Batch.of(sentences, chosen, device)
        morphemes, words = encoder(batch)
        scores, ends = encoder.heads.arcs(words, batch.word_mask)
        heads = projective_heads(scores)
        tags = encoder.crf.decode(encoder.heads.names(morphemes), batch.mask)
        labels = encoder.heads.labels(ends, heads).max(-1).indices
        arc_lengths = heads - torch.arange(heads.shape[1], device=device)

        rows = torch.from_numpy(batch.source_rows).where(batch.mask.cpu(), n_rows).flatten()
        for column, values in zip(out[1:4], (morphemes, encoder.heads.cues(morphemes), tags)):
            column.index_copy_(0, rows, values.flatten(0, 1).cpu())
        word_rows, word_mask = padded_ranges(
            word_bounds[chosen], word_bounds[chosen + 1] - word_bounds[chosen]
        )
        rows = torch.from_numpy(np.where(word_mask, word_rows, n_words)).flatten()
        for column, values in zip(out[4:], (words, arc_lengths, labels)):
            column.index_copy_(0, rows, values.flatten(0, 1).cpu())
    return out.part(slice(n_rows), slice(n_words))


@dataclass(frozen=True)
class Analyzer:
    featurizer: Featurizer
    encoder: Encoder

    @classmethod
    def load(cls, model: str | None = None, device: str = "cpu") -> "Analyzer":
        return cls(Featurizer.load(model), Encoder.load(model).to(torch_device(device)))

    def __call__(self, documents: list[Document]) -> None:
        encoded = encode(self.encoder, self.featurizer(documents))
        names = bio_spans(encoded.name_tags)[::-1]
        arc_lengths = encoded.arc_lengths.tolist()
        labels = [self.encoder.labels[label] for label in encoded.labels.tolist()]
        row = word = 0
        for document in documents:
            rows, words = slice(row, row + len(document.morphemes)), slice(word, word + len(document.words))
            document.scratch["encoded"] = encoded.part(rows, words)
            document.words.heads = [
                w + length if length else -1 for w, length in enumerate(arc_lengths[words])
            ]
            document.words.labels = labels[words]
            document.named_entities = []
            while names and names[-1][0] < rows.stop:
                first, last, kind = names.pop()
                document.named_entities.append(NamedEntity(first - row, last - row, NAME_TYPES[kind]))
            row, word = rows.stop, words.stop
