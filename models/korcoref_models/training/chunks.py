"""Trains the chunker on chunks that the grammar derives from trees."""

from collections.abc import Sequence

import torch
from torch import Tensor

from korcoref_core.chunk_grammar import derive_chunks
from korcoref_core.chunks import CHUNK_TAGS, Chunk, TaggedSentence
from korcoref_models.chunking.chunker import Chunker
from korcoref_models.chunking.vocabulary import all_tags, commonest, morpheme_keys
from korcoref_models.crf import bio_tags
from korcoref_models.devices import torch_device
from korcoref_models.model_folder import save_part
from korcoref_models.training.loop import fit, shuffled_for_ever
from korcoref_models.training.parsed_sentences import ParsedSentence

_MORPHEMES = 1500
_BATCH_CELLS = 1000


def train_chunker(parsed: Sequence[ParsedSentence], output: str, epochs: int, seed: int, device: str) -> None:
    torch.manual_seed(seed)
    sentences = [sentence for sentence, _ in parsed]
    settings = {
        "morphemes": commonest(morpheme_keys(sentences), _MORPHEMES),
        "tags": commonest(all_tags(sentences)),
    }
    chunker = Chunker(**settings).to(torch_device(device))
    batches = [
        (ids, torch.tensor([_derived_tags(parsed[index]) for index in batch], device=device))
        for batch, ids in chunker.batches(sentences, _BATCH_CELLS)
    ]

    def loss(ids: Tensor, tags: Tensor) -> Tensor:
        return chunker.crf.loss(chunker(ids), tags, torch.ones_like(tags, dtype=torch.bool)) / _BATCH_CELLS

    fit(
        "chunks",
        chunker,
        (loss(*batch) for batch in shuffled_for_ever(batches, seed)),
        epochs * len(batches),
        0.01,
    )
    save_part(output, "chunks", chunker.state_dict(), settings)


def _derived_tags(parsed: ParsedSentence) -> list[int]:
    chunks = derive_chunks(parsed.sentence, parsed.arcs.heads)
    spans = ((first, last, CHUNK_TAGS.index(tag)) for first, last, tag in chunks)
    return bio_tags(len(parsed.sentence.forms), spans)


def chunk_scores(chunker: Chunker, corpus: Sequence[tuple[TaggedSentence, list[Chunk]]]) -> dict[str, float]:
    """A chunk is right when its span and its tag are."""
    predicted = chunker.chunk_sentences([sentence for sentence, _ in corpus])
    right = sum(len(set(gold) & set(found)) for (_, gold), found in zip(corpus, predicted))
    n_gold, n_found = sum(len(gold) for _, gold in corpus), sum(map(len, predicted))
    return {"precision": right / n_found, "recall": right / n_gold, "f1": 2 * right / (n_gold + n_found)}
