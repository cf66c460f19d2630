"""Rule mention detection: every noun phrase of a document, with its attributes."""

from bisect import bisect_left
from dataclasses import replace

from korcoref_core.candidate import KINDS, Candidate
from korcoref_core.document import Document
from korcoref_core.mentions.attributes import describe
from korcoref_core.mentions.layout import Layout
from korcoref_core.mentions.phrases import find_phrases
from korcoref_core.morphology import morpheme_span

__all__ = ["detect_mentions", "layout_of", "make_candidate"]


def detect_mentions(document: Document) -> None:
    """Fills `candidates`: by the rules, or with exactly the `given_spans`."""
    layout = document.scratch["layout"] = Layout(document)
    candidates = document.scratch["phrases"] = find_phrases(layout)
    if document.given_spans is not None:
        spans = dict.fromkeys(morpheme_span(document, *span) for span in document.given_spans)
        candidates = [make_candidate(document, *span) for span in spans if span]
    document.candidates = sorted(candidates, key=lambda candidate: (candidate.first, -candidate.last))


def layout_of(document: Document) -> Layout:
    if "layout" not in document.scratch:
        document.scratch["layout"] = Layout(document)
    return document.scratch["layout"]


def make_candidate(document: Document, first: int, last: int) -> Candidate:
    """A candidate for any span of morphemes, with the attributes of the rules' phrase that ends with it."""
    layout = layout_of(document)
    if "phrases" not in document.scratch:
        document.scratch["phrases"] = find_phrases(layout)
    phrases = document.scratch["phrases"]
    at = bisect_left(phrases, last, key=lambda phrase: phrase.last)
    if at < len(phrases) and phrases[at].last == last and first <= phrases[at].first:
        return replace(phrases[at], first=first, extent=min(first, phrases[at].extent))
    candidate = describe(layout, first, last)
    candidate.head_first = max(first, document.words.bounds[candidate.word])
    if candidate.kind not in KINDS:
        candidate.kind = "nominal"
    return candidate
