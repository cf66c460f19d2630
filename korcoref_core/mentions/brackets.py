"""What a document's brackets and quotation marks hold: an aside, a title, a defined term, or speech."""

import re

from korcoref_core.document import Document
from korcoref_core.lexicon import WORDS
from korcoref_core.mentions.letters import Span

MAX_TITLE_MORPHEMES = 30
MAX_QUOTED_NAME_WORDS = 7

_MARK = re.compile("[oO]")
_CLOSERS = dict(zip("([{（「『《〈<≪“‘\"'【｢", ")]}）」』》〉>≫”’\"'】｣"))
_TITLE_MARKS = frozenset("「『《〈<≪｢")
_SINGLE_QUOTES = frozenset("‘'")
_DOUBLE_QUOTES = frozenset('“"')
_SPEECH_MARKS = _SINGLE_QUOTES | _DOUBLE_QUOTES | frozenset("「『")
_NOUN_LETTERS = frozenset("npbrlhdxNPBRLHD")


class Brackets:
    def __init__(self, document: Document, letters: str) -> None:
        self._document, self._letters = document, letters
        size = len(document.morphemes)
        self.closers = self._pair()  # by opening mark
        self.bracketed = [False] * size  # whether a morpheme is in round brackets
        self.quotations: list[Span] = []  # speech, with its marks
        self.quotation_of = [-1] * size
        self.titles: list[Span] = []  # in 「」 and the like, without the marks
        self.quoted: list[Span] = []  # several words in ‘’ that are a noun phrase
        self.terms: list[Span] = []  # the 공사 of 이하 ‘공사’
        self._read()

    def _pair(self) -> dict[int, int]:
        """Pairs marks within a line. One without a partner is ignored."""
        forms, starts = self._document.morphemes.forms, self._document.morphemes.starts
        text = self._document.clean.text
        closers: dict[int, int] = {}
        waiting: dict[str, list[int]] = {}
        line_end = -1
        for match in _MARK.finditer(self._letters):
            at = match.start()
            if starts[at] > line_end:
                waiting.clear()
                line_end = text.find("\n", starts[at]) % (len(text) + 1)
            if openers := waiting.get(forms[at]):
                closers[openers.pop()] = at
            elif forms[at] in _CLOSERS:
                waiting.setdefault(_CLOSERS[forms[at]], []).append(at)
        return closers

    def _read(self) -> None:
        forms, word_of = self._document.morphemes.forms, self._document.morphemes.words
        bracket_end = title_end = quotation_end = -1
        for opener, closer in sorted(self.closers.items()):
            mark, first, last = forms[opener], opener + 1, closer - 1
            if mark in "(（":
                if opener > bracket_end:
                    self.bracketed[first:closer] = [True] * (closer - first)
                    bracket_end = closer
            elif opener < title_end or first > last:
                continue
            elif self._holds_name(opener, closer):
                if mark in _TITLE_MARKS:
                    self.titles.append((first, last))
                elif word_of[first] != word_of[last]:
                    self.quoted.append((first, last))
                elif forms[opener - 1] in WORDS["defining"]:
                    self.terms.append((first, last))
                title_end = closer
            elif opener > quotation_end and mark in _SPEECH_MARKS:
                self.quotation_of[first:closer] = [len(self.quotations)] * (closer - first)
                self.quotations.append((opener, closer))
                quotation_end = closer

    def _holds_name(self, opener: int, closer: int) -> bool:
        morphemes, letters = self._document.morphemes, self._letters
        mark = morphemes.forms[opener]
        if closer - opener > MAX_TITLE_MORPHEMES:
            return False
        if mark in _TITLE_MARKS:
            return morphemes.tags[closer - 1] not in ("SF", "SE")
        inside = letters[opener + 1 : closer].lower()
        words = morphemes.words[closer] - morphemes.words[opener] + 1
        if letters[closer - 1] not in _NOUN_LETTERS or words > MAX_QUOTED_NAME_WORDS or "q" in inside:
            return False
        if mark in _DOUBLE_QUOTES:  # not a headline's “산불 대응 강화”, nor “절반”이라고
            as_noun = letters[closer + 1] in "jeo" and morphemes.tags[closer + 1] != "JKQ"
            return "j" not in inside and (as_noun or self.bracketed[opener])
        return mark in _SINGLE_QUOTES
