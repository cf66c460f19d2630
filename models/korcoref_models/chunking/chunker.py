"""A Bi-LSTM-CRF that tags morphemes with chunks."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn

from korcoref_core.chunks import CHUNK_TAGS, Chunk, TaggedSentence, tagged_sentences
from korcoref_core.document import Document
from korcoref_models.batching import Indices
from korcoref_models.chunking.vocabulary import Vocabulary, all_tags, morpheme_keys
from korcoref_models.crf import FORBIDDEN, Crf, bio_spans
from korcoref_models.devices import torch_device
from korcoref_models.exact_batching import equal_size_batches
from korcoref_models.model_folder import load_part

_WIDTH = 48
_HIDDEN = 64
_BATCH_CELLS = 8192


class Chunker(nn.Module):
    def __init__(self, morphemes: list[str], tags: list[str]) -> None:
        super().__init__()
        self.morphemes, self.tags = Vocabulary(morphemes), Vocabulary(tags)
        self.morpheme_embedding = nn.Embedding(len(morphemes) + 1, _WIDTH)
        self.tag_embedding = nn.Embedding(len(tags) + 1, _WIDTH)
        self.space_embedding = nn.Embedding(2, _WIDTH)
        self.lstm = nn.LSTM(_WIDTH, _HIDDEN, batch_first=True, bidirectional=True)
        self.output = nn.Sequential(
            nn.Linear(2 * _HIDDEN, 96), nn.ReLU(), nn.Linear(96, 2 * len(CHUNK_TAGS) + 1)
        )
        self.crf = Crf(2 * len(CHUNK_TAGS) + 1, bio=True)
        nn.init.normal_(self.morpheme_embedding.weight, std=0.1)

    @classmethod
    def load(cls, model: str | None = None, device: str = "cpu") -> "Chunker":
        tensors, settings = load_part(model, "chunks")
        chunker = cls(**settings)
        chunker.load_state_dict(tensors)
        return chunker.to(torch_device(device)).eval()

    def batches(
        self, sentences: Sequence[TaggedSentence], max_cells: int
    ) -> Iterator[tuple[Indices, Tensor]]:
        """Sentences of one length, which need no padding, and their (batch, time, 3) ids."""
        opens_word = np.fromiter(chain.from_iterable(s.opens_word for s in sentences), np.int64)
        columns = [
            self.morphemes.ids(morpheme_keys(sentences)),
            self.tags.ids(all_tags(sentences)),
            opens_word,
        ]
        rows = torch.from_numpy(np.stack(columns, 1)).to(self.crf.transitions.device)
        lengths = np.array([len(sentence.forms) for sentence in sentences], np.int64)
        starts = lengths.cumsum() - lengths
        for batch in equal_size_batches(lengths, max_cells):
            yield batch, rows[starts[batch, None] + np.arange(lengths[batch[0]])]

    def forward(self, ids: Tensor) -> Tensor:
        morphemes, tags, opens_word = ids.unbind(2)
        inputs = (
            self.morpheme_embedding(morphemes) + self.tag_embedding(tags) + self.space_embedding(opens_word)
        )
        scores = self.output(self.lstm(inputs)[0])
        return scores.index_fill(2, ids.new_zeros(1), FORBIDDEN)  # every morpheme is in a chunk

    @torch.inference_mode()
    def chunk_sentences(self, sentences: Sequence[TaggedSentence]) -> list[list[Chunk]]:
        """Chunks that tile each sentence."""
        chunks: list[list[Chunk]] = [[] for _ in sentences]
        for batch, ids in self.batches(sentences, _BATCH_CELLS):
            paths = self.crf.decode(self(ids), torch.ones_like(ids[..., 0], dtype=torch.bool))
            for index, path in zip(batch, paths.cpu()):
                chunks[index] = [
                    Chunk(first, last, CHUNK_TAGS[kind]) for first, last, kind in bio_spans(path)
                ]
        return chunks

    def chunk(self, documents: Sequence[Document]) -> list[list[Chunk]]:
        """The chunks of each document, over its own morphemes."""
        found = iter(self.chunk_sentences([s for document in documents for s in tagged_sentences(document)]))
        return [
            [
                Chunk(offset + first, offset + last, tag)
                for offset in (document.words.bounds[word] for word in document.sentence_bounds[:-1])
                for first, last, tag in next(found)
            ]
            for document in documents
        ]
