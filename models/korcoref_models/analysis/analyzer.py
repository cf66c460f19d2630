"""The `encode` stage: named entities, the tree, and states for later stages."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from korcoref_core.document import Document, NamedEntity
from korcoref_models.analysis.batch import Batch
from korcoref_models.analysis.features import SHAPE, Featurizer, Sentences
from korcoref_models.analysis.network import NAME_TYPES, Encoder, projective_heads
from korcoref_models.batching import Indices, length_batches, padded_ranges
from korcoref_models.crf import bio_spans
from korcoref_models.devices import torch_device

_BATCH_CELLS = {"cpu": 3000, "cuda": 100_000}
_SPREAD = 1.15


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


def _padded(
    bounds: Indices, size: int, spread: float, device: torch.device
) -> Iterator[tuple[Tensor, Tensor]]:
    """Batches of the ranges between `bounds`: their rows, and the mask of real cells."""
    lengths = np.diff(bounds)
    for chosen in length_batches(lengths, size, spread):
        rows, mask = padded_ranges(bounds[chosen], lengths[chosen])
        yield torch.from_numpy(rows).to(device), torch.from_numpy(mask).to(device)


def _scatter(flat: Tensor, rows: Tensor, mask: Tensor, values: Tensor) -> None:
    """The spare last row of `flat` takes the padding."""
    rows, values = rows.where(mask, len(flat) - 1).flatten(), values.flatten(0, 1)
    if flat.is_cpu:  # numpy copies whole rows, several times faster
        flat.numpy()[rows.numpy()] = values.numpy()
    else:
        flat[rows] = values


@torch.no_grad()
def encode(encoder: Encoder, sentences: Sentences) -> Encoded:
    """`Encoder.forward` and the heads. Each level is batched by its own lengths, so little is padded."""
    device, heads = encoder.crf.transitions.device, encoder.heads
    size = _BATCH_CELLS.get(device.type, 20_000)
    word_of = (sentences.rows[:, SHAPE] & 1).cumsum() - 1
    word_bounds = np.append(0, word_of + 1)[sentences.bounds]
    n_rows, n_words = len(sentences.rows), int(word_bounds[-1])
    morphemes = torch.empty(n_rows + 1, encoder.sizes.morpheme_state, device=device)
    words = torch.empty(n_words + 1, 2 * encoder.sizes.hidden, device=device)
    tags, arc_lengths, labels = (
        torch.empty(n + 1, dtype=torch.long, device=device) for n in (n_rows, n_words, n_words)
    )

    for chosen in length_batches(sentences.lengths, size, _SPREAD):
        batch = Batch.of(sentences, chosen, device)
        states = encoder.read_morphemes(batch)
        _scatter(morphemes, torch.from_numpy(batch.source_rows).to(device), batch.mask, states.morphemes)
        steps = torch.arange(batch.word_mask.shape[1], device=device)
        _scatter(words, steps.new_tensor(word_bounds[chosen, None]) + steps, batch.word_mask, states.words)

    for rows, mask in _padded(word_bounds, size, _SPREAD, device):
        read = encoder.read_words(functional.embedding(rows, words), mask)
        scores, ends = heads.arcs(read, mask)
        governors = projective_heads(scores)
        _scatter(words, rows, mask, read)
        _scatter(arc_lengths, rows, mask, governors - torch.arange(mask.shape[1], device=device))
        _scatter(labels, rows, mask, heads.labels(ends, governors).max(-1).indices)

    for part, owners in zip(morphemes[:-1].split(size), torch.from_numpy(word_of).to(device).split(size)):
        if len(part):
            part.add_(
                encoder.from_word(words[owners[0] : owners[-1] + 1]).index_select(0, owners - owners[0])
            ).relu_()
    names = heads.names(morphemes[:-1])
    # Viterbi costs by the step more than by the cell.
    for rows, mask in _padded(sentences.bounds, 10 * size, 2, device):
        _scatter(tags, rows, mask, encoder.crf.decode(functional.embedding(rows, names), mask))
    columns = morphemes, heads.cues(morphemes), tags, words, arc_lengths, labels
    return Encoded(torch.from_numpy(sentences.rows), *(column[:-1].cpu() for column in columns))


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
