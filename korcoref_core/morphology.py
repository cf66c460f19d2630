"""Morphemes, words and sentences, from Kiwi."""

import re
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache
from typing import Any

from korcoref_core.document import Document, Morphemes, Words

# Kiwi's cost grows faster than its input, and the parser's with the square of a sentence.
MAX_PIECE_CHARACTERS = 2000
MAX_SENTENCE_WORDS = 120
MAX_SENTENCE_MORPHEMES = 400

_LINE = re.compile(r"\S[^\n]*")
_WORD = re.compile(r"\S+")
_LAST_BREAKS = [re.compile(r".*[.!?]\s", re.DOTALL), re.compile(r".*\s", re.DOTALL)]


@cache
def kiwi() -> Any:
    from kiwipiepy import Kiwi

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # Kiwi warns that 0 now means no threads
        # Names of several words would come back as one morpheme, across eojeols.
        analyzer = Kiwi(num_workers=0, load_multi_dict=False)
    analyzer.global_config.cutoff_threshold = 4
    return analyzer


def pieces(text: str) -> Iterator[tuple[int, int]]:
    """The spans of a text's lines, with long ones cut at a sentence's end or else at a space."""
    for line in _LINE.finditer(text):
        start, end = line.span()
        while end - start > MAX_PIECE_CHARACTERS:
            limit = start + MAX_PIECE_CHARACTERS
            breaks = (pattern.match(text, start, limit) for pattern in _LAST_BREAKS)
            cut = next((found.end() for found in breaks if found), limit)
            yield start, cut
            start = cut
        yield start, end


def _tokens(piece: str) -> Iterator[tuple[str, str, int, int, int]]:
    """Each morpheme's form, tag, span and sentence. Kiwi's few names of several words come apart."""
    for token in kiwi().tokenize(piece):
        form, tag = token.form, _plain_tag(token.tag)
        start, end = token.span
        if " " in form:
            for part in _WORD.finditer(piece, start, end):
                yield part[0], tag, *part.span(), token.sent_position
        else:
            yield form, tag, start, end, token.sent_position


def add_morphemes(document: Document, *, sentence_per_line: bool = False) -> None:
    """Fills `morphemes`, `words` and `sentence_bounds` from the cleaned text."""
    text, morphemes = document.clean.text, Morphemes()
    forms, tags, starts, ends = morphemes.forms, morphemes.tags, morphemes.starts, morphemes.ends
    word_of, word_bounds, sentence_of, sentence_bounds = morphemes.words, [], [], []
    word, word_limit, morpheme_limit = -1, 0, 0
    for offset, stop in pieces(text):
        piece = text[offset:stop]
        kiwi_sentence, reached = -1, -1
        for form, tag, start, end, position in _tokens(piece):
            if reached < 0 or reached <= start < end:  # a contraction is never cut in two
                spaced = start > reached
                opens = (
                    position != kiwi_sentence
                    and not sentence_per_line
                    and (spaced or _follows_stop(piece, start))
                )
                if opens or reached < 0 or (spaced and word >= word_limit) or len(forms) >= morpheme_limit:
                    word_limit = word + MAX_SENTENCE_WORDS
                    morpheme_limit = len(forms) + MAX_SENTENCE_MORPHEMES
                    sentence_bounds.append(word + 1)
                    spaced = True
                if spaced:
                    word += 1
                    word_bounds.append(len(forms))
                    sentence_of.append(len(sentence_bounds) - 1)
                kiwi_sentence = position
            if end > reached:
                reached = end
            forms.append(form)
            tags.append(tag)
            starts.append(offset + start)
            ends.append(offset + reached)
            word_of.append(word)
    document.morphemes = morphemes
    document.words = Words([*word_bounds, len(forms)], sentence_of)
    document.sentence_bounds = [*sentence_bounds, word + 1]


def morpheme_span(document: Document, start: int, end: int) -> tuple[int, int] | None:
    """The first and last morphemes that a span of the user's text touches, if any."""
    start, end = document.clean.clean_span(start, end)
    starts, ends = document.morphemes.starts, document.morphemes.ends
    first, last = bisect_right(ends, start), bisect_left(starts, end) - 1
    while last > first and starts[last] < ends[last - 1] == ends[last]:  # 난 is 나 and a particle
        last -= 1
    return (first, last) if first <= last else None


def _follows_stop(piece: str, start: int) -> bool:
    """Inside an eojeol, a sentence may start only after a full stop: 했다.그리고."""
    return piece[start - 1] in ".!?" and piece[start].isalnum()


@cache
def _plain_tag(tag: str) -> str:
    return tag.partition("-")[0]
