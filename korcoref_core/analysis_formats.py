"""A document's words, tree, names and chunks, as JSON and as CoNLL-U."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from korcoref_core.document import Document


def analysis_json(document: Document, chunks: Iterable[tuple[int, int, str]]) -> dict[str, Any]:
    """Heads count the document's words from 1, and 0 is a root."""

    def span(offsets: tuple[int, int], **fields: Any) -> dict[str, Any]:
        return {"start": offsets[0], "end": offsets[1], **fields}

    words = document.words
    return {
        "text": document.text,
        "words": [
            span(document.word_span(word), head=head + 1, label=label)
            for word, (head, label) in enumerate(zip(words.heads, words.labels))
        ],
        "named_entities": [
            span(document.span(first, last), type=kind) for first, last, kind in document.named_entities
        ],
        "chunks": [span(document.span(first, last), tag=tag) for first, last, tag in chunks],
    }


def analysis_conllu(document: Document) -> Iterator[str]:
    """One block a sentence, with an eojeol's morphemes as its lemma and their tags as its XPOS."""
    words, morphemes = document.words, document.morphemes
    for start, stop in pairwise(document.sentence_bounds):
        lines = [
            "# text = " + " ".join(document.surface(words.bounds[start], words.bounds[stop] - 1).split())
        ]
        for word in range(start, stop):
            first, end = words.bounds[word : word + 2]
            forms, tags = ("+".join(column[first:end]) for column in (morphemes.forms, morphemes.tags))
            head = max(words.heads[word] - start + 1, 0)
            fields = (
                word - start + 1,
                document.surface(first, end - 1),
                forms,
                "_",
                tags,
                "_",
                head,
                words.labels[word],
            )
            lines.append("\t".join(map(str, fields)) + "\t_\t_")
        yield "\n".join(lines) + "\n"
