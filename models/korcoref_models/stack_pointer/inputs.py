"""What the parser reads: morphemes, grouped into nodes that are eojeols or constituents."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from korcoref_core.chunk_trees import Constituent, constituents
from korcoref_core.chunks import CHUNK_TAGS, TaggedSentence
from korcoref_models.batching import padded_ranges
from korcoref_models.chunking.chunker import Chunker
from korcoref_models.chunking.vocabulary import Vocabulary, all_tags, morpheme_keys
from korcoref_models.vectors import MorphemeVectors

SPELLING = 5  # a morpheme's last characters


@dataclass(frozen=True)
class Shape:
    units: str  # eojeols or chunks
    morphemes: list[str]
    tags: list[str]
    characters: list[str]
    labels: list[str]
    inner_labels: dict[str, str]  # for an eojeol inside a constituent, by `word_patterns`


class Nodes(NamedTuple):
    sentence: TaggedSentence
    units: list[Constituent]
    chunk_tags: list[int]  # of each morpheme, from 1; 0 without chunks


class Batch(NamedTuple):
    """The first five have a row for each morpheme."""

    vector_rows: Tensor
    ids: Tensor  # the morpheme, its tag, its chunk's tag, and whether it opens an eojeol
    spellings: Tensor
    nodes: Tensor
    closes_node: Tensor
    cells: Tensor  # (sentences, longest): the nodes of each sentence
    mask: Tensor


def group_into_nodes(sentences: Sequence[TaggedSentence], chunker: Chunker | None) -> list[Nodes]:
    """Without a chunker, each eojeol is a node."""
    if chunker is None:
        return [
            Nodes(s, [Constituent(word, word, word) for word in range(sum(s.opens_word))], [0] * len(s.forms))
            for s in sentences
        ]
    return [
        Nodes(
            sentence,
            constituents(sentence, chunks),
            [CHUNK_TAGS.index(tag) + 1 for first, last, tag in chunks for _ in range(first, last + 1)],
        )
        for sentence, chunks in zip(sentences, chunker.chunk_sentences(sentences))
    ]


def word_patterns(sentence: TaggedSentence) -> list[str]:
    """The first and last tags of each eojeol, which all but settle its label inside a constituent."""
    starts = [index for index, opens in enumerate(sentence.opens_word) if opens]
    return [
        f"{sentence.tags[start]} {sentence.tags[end - 1]}" for start, end in zip(starts, [*starts[1:], 0])
    ]


class Batcher:
    def __init__(self, shape: Shape, vectors: MorphemeVectors, device: torch.device) -> None:
        self._morphemes, self._tags = Vocabulary(shape.morphemes), Vocabulary(shape.tags)
        self._characters = Vocabulary(shape.characters)
        self._vectors, self._device = vectors, device

    def __call__(self, batch: Sequence[Nodes]) -> Batch:
        sentences = [nodes.sentence for nodes in batch]
        forms = [form for sentence in sentences for form in sentence.forms]
        opens_word = [opens for sentence in sentences for opens in sentence.opens_word]
        opens_node = []
        for sentence, units, _ in batch:
            firsts = {unit.first + 1 for unit in units}
            counts = accumulate(sentence.opens_word)
            opens_node += [opens and count in firsts for opens, count in zip(sentence.opens_word, counts)]
        ids = [
            self._morphemes.ids(morpheme_keys(sentences)),
            self._tags.ids(all_tags(sentences)),
            np.array([tag for nodes in batch for tag in nodes.chunk_tags]),
            np.array(opens_word),
        ]
        spellings = self._characters.ids("".join(form[-SPELLING:].rjust(SPELLING) for form in forms))
        lengths = np.array([len(nodes.units) for nodes in batch])
        arrays = (
            self._vectors.ids(forms, all_tags(sentences)),
            np.stack(ids, 1),
            spellings.reshape(-1, SPELLING),
            np.cumsum(opens_node) - 1,
            np.roll(opens_node, -1),
            *padded_ranges(lengths.cumsum() - lengths, lengths),
        )
        return Batch(*(torch.from_numpy(array).to(self._device) for array in arrays))
