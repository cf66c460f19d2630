"""Content and function chunks, with the tags of the chunk-parsing thesis."""

from itertools import pairwise
from typing import NamedTuple

from korcoref_core.document import Document

CONTENT_TAGS = ("NX", "PX", "CX", "AX", "MX", "IX")
FUNCTION_TAGS = ("PUX", "JKX", "JMX", "JUX", "JCX", "JVX", "EPX", "ECX", "EFX", "ETX", "SYX")
CHUNK_TAGS = CONTENT_TAGS + FUNCTION_TAGS


class Chunk(NamedTuple):
    first: int  # morphemes, inclusive
    last: int
    tag: str


class TaggedSentence(NamedTuple):
    forms: list[str]
    tags: list[str]  # Kiwi's
    opens_word: list[bool]


def tagged_sentences(document: Document) -> list[TaggedSentence]:
    morphemes, bounds = document.morphemes, document.words.bounds
    opens_word = [False] * len(morphemes)
    for first in bounds[:-1]:
        opens_word[first] = True
    spans = (slice(bounds[start], bounds[end]) for start, end in pairwise(document.sentence_bounds))
    return [TaggedSentence(morphemes.forms[span], morphemes.tags[span], opens_word[span]) for span in spans]
