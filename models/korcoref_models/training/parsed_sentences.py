"""Sentences with Kiwi's morphemes and a tree, which the chunker and the stack-pointer parsers learn from."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from korcoref_core.chunk_trees import Arcs
from korcoref_core.chunks import TaggedSentence, tagged_sentences
from korcoref_core.cleaning import clean
from korcoref_core.document import Document
from korcoref_core.errors import InputError
from korcoref_core.morphology import add_morphemes
from korcoref_core.treebanks import read_trees
from korcoref_models.stages import batches


class ParsedSentence(NamedTuple):
    sentence: TaggedSentence
    arcs: Arcs


def read_parsed(path: str) -> list[ParsedSentence]:
    """A treebank, without the sentences whose eojeols Kiwi cuts otherwise."""
    trees = read_trees(path)
    found = zip(trees, map(tagged_sentences, _documents(" ".join(tree.words) for tree in trees)))
    parsed = [
        ParsedSentence(sentences[0], Arcs(tree.heads, tree.labels))
        for tree, sentences in found
        if len(sentences) == 1
        and sum(sentences[0].opens_word) == len(tree.words)
        and _is_head_final(tree.heads)
    ]
    if not parsed:
        raise InputError(f"{path}: no head-final trees")
    return parsed


def _is_head_final(heads: list[int]) -> bool:
    return heads[-1] < 0 and all(word < head < len(heads) for word, head in enumerate(heads[:-1]))


def parse_with_default(texts: Iterable[str], model: str | None, device: str) -> Iterator[ParsedSentence]:
    """Model-labelled trees, from the default parser."""
    from korcoref_models.analysis.analyzer import Analyzer

    analyzer = Analyzer.load(model, device)
    for documents in batches(_documents(texts)):
        analyzer(documents)
        for document in documents:
            for sentence, (start, end) in zip(tagged_sentences(document), pairwise(document.sentence_bounds)):
                heads = [max(head - start, -1) for head in document.words.heads[start:end]]
                yield ParsedSentence(sentence, Arcs(heads, document.words.labels[start:end]))


def _documents(sentences: Iterable[str]) -> Iterator[Document]:
    for text in sentences:
        document = Document(text, clean=clean(text))
        add_morphemes(document, sentence_per_line=True)
        yield document
