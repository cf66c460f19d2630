"""Finds a dictionary's names in a document, also where Kiwi cut them wrongly."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from korcoref_core.dictionary.entries import Dictionary, Entry
from korcoref_core.document import Document, Morphemes
from korcoref_core.particles import PARTICLE

_PARTICLES = re.compile(rf"(?:{PARTICLE}|도|만|부터|까지|보다|처럼|한테){{1,3}}(?!\w)")
_AFTER_A_NAME = ("J", "VCP", "XSN")
_PARTICLE_TAGS = {"이": "JKS", "가": "JKS", "을": "JKO", "를": "JKO", "의": "JKG", "와": "JC", "과": "JC"}


class Match(NamedTuple):
    start: int  # in the cleaned text
    end: int
    entry: Entry

    def morphemes(self, document: Document) -> tuple[int, int]:
        """The first and the last."""
        starts, ends = document.morphemes.starts, document.morphemes.ends
        return bisect_left(starts, self.start), bisect_left(ends, self.end)


def find_names(dictionary: Dictionary, document: Document) -> Iterator[Match]:
    """The listed names that stand as words of their own, the longest first at each place."""
    text, done = document.clean.text, 0
    prefixes, entries = dictionary.prefixes, dictionary.entries
    for start in document.morphemes.starts:
        if start < done or text[start : start + 1] not in prefixes or text[start - 1 : start].isalnum():
            continue
        key, end, best = "", start, None
        while end < len(text) and (key := key + text[end].strip(" ")) in prefixes:
            end += 1
            if key in entries and entries[key].listed and text[end - 1] != " " and _may_end(document, end):
                best = Match(start, end, entries[key])
        if best:
            done = best.end
            yield best


def _may_end(document: Document, end: int) -> bool:
    text, morphemes = document.clean.text, document.morphemes
    if not text[end : end + 1].isalnum() or _PARTICLES.match(text, end):
        return True
    at = bisect_left(morphemes.starts, end)
    return (
        at < len(morphemes) and morphemes.starts[at] == end and morphemes.tags[at].startswith(_AFTER_A_NAME)
    )


def retag_names(dictionary: Dictionary, document: Document) -> None:
    """Makes each word of a listed name one proper noun, and what Kiwi glued to it a particle."""
    old, text = document.morphemes, document.clean.text
    rows = list(zip(old.forms, old.tags, old.starts, old.ends, old.words))
    retagged, done = [], 0
    for match in find_names(dictionary, document):
        first, last = match.morphemes(document)
        if last >= len(old) or (match.entry.type or "") in ("DT", "TI", "QT"):
            continue
        retagged += rows[done:first]
        for word in range(old.words[first], old.words[last] + 1):
            start = max(old.starts[document.words.bounds[word]], match.start)
            end = min(old.ends[document.words.bounds[word + 1] - 1], match.end)
            retagged.append((text[start:end], "NNP", start, end, word))
        done = bisect_left(old.starts, max(match.end, old.ends[last]), last + 1)
        particles = _PARTICLES.match(text, match.end)
        is_tagged = done < len(old) and old.tags[done].startswith(_AFTER_A_NAME)
        if old.ends[last] > match.end or (particles and not is_tagged):
            end = max(old.ends[last], particles.end() if particles else 0)
            form = text[match.end : end]
            tag = _PARTICLE_TAGS.get(form, "JKB" if form[0] in "에으로" else "JX") if particles else "SW"
            retagged.append((form, tag, match.end, end, old.words[last]))
            done = bisect_right(old.ends, end)
    if retagged:
        document.morphemes = Morphemes(*map(list, zip(*retagged, *rows[done:])))
        words = document.morphemes.words
        document.words.bounds = [bisect_left(words, word) for word in range(len(document.words) + 1)]
