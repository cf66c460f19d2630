"""One pass over a document's columns: its brackets, quotations, phrase extents and unbreakable nouns.

Each morpheme gets one letter, upper case where it opens a word, so that patterns find the nouns at C speed.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from korcoref_core.candidate import Candidate
from korcoref_core.document import Document
from korcoref_core.lexicon import PLACES
from korcoref_core.mentions.paired_names import paired_names
from korcoref_core.names import place_parts

_LETTERS = defaultdict(
    lambda: "a",
    NNG="n", NNP="p", NNB="b", NR="r", NP="q", SL="l", SH="h", SN="d", W_SERIAL="d", W_MENTION="p",
    W_HASHTAG="p", XSN="x", XPN="f", XR="n", MM="m", SW="u", SO="k", SP="s", SSO="o", SSC="o", VCP="c",
    XSV="v", XSA="v", XSM="v", ETM="g", JKS="j", JKC="j", JKO="j", JKB="j", JKV="j", JKQ="j", JX="j", JC="j",
    JKG="e",
)  # fmt: skip
# "i" is any morpheme inside a name or a title, and joins it to the one before.
_NOUN = re.compile(r"[NPBRQLHDFMnpbrqlhdfm](?:[npbrqlhdfxi]|(?<=[dD])u|k[nplhd]|(?<=[dD])sd)*")
_FOREIGN_WORDS = re.compile(r"(?<=[Ll])(?:[uk]|[LD])*L|(?<=[Hh])H+")
_BRACKET = re.compile("[oO]")
_CLOSERS = dict(zip("([{（「『《〈<≪“‘\"'【｢", ")]}）」』》〉>≫”’\"'】｣"))
_TITLE_MARKS = frozenset("「『《〈<≪｢")
_SINGLE_QUOTES = frozenset("‘'")
_DOUBLE_QUOTES = frozenset('“"')
_NOUN_LETTERS = frozenset("npbrlhdxiNPBRLHD")
_NEVER_AT_AN_EDGE = frozenset("jecosukJECOSUK")
_MODIFIER_LABELS = frozenset({"NP", "DP", "NP_MOD", "VP_MOD", "VNP_MOD"})
_PARTICLES = frozenset("이가은는을를의와과")
MAX_TITLE_MORPHEMES = 30
MAX_QUOTED_NAME_WORDS = 7


class Layout:
    """What the mention rules need to know about each position of a document."""

    def __init__(self, document: Document) -> None:
        self.document = document
        size = len(document.morphemes)
        letters = list(map(_LETTERS.__getitem__, document.morphemes.tags))
        for first in document.words.bounds[:-1]:
            letters[first] = letters[first].upper()
        self.tag_letters = "".join(letters) + "AAA"

        self.closers: dict[int, int] = {}  # by opening bracket
        self.quotations: list[tuple[int, int]] = []  # their opening and closing marks
        self.quotation_of = [-1] * size
        self.bracketed = [False] * size
        self.types: dict[int, tuple[int, str]] = {}  # a name's first morpheme and type, by its last
        self._pair_brackets()
        self._join_named_entities(letters)
        self._read_brackets(letters)
        self.letters = "".join(letters) + "AAA"
        self.extents = self._extents()

    def nouns(self) -> Iterator[tuple[int, int]]:
        """The spans, end exclusive, of the nouns that no mention may cut: 물류센터, 러시아의 소리."""
        return map(re.Match.span, _NOUN.finditer(self.letters))

    def letters_of(self, noun: Candidate) -> str:
        """The lower-case letters of a noun's tags."""
        return self.tag_letters[noun.first : noun.last + 1].lower()

    def _pair_brackets(self) -> None:
        """Pairs brackets and quotation marks within a line. One without a partner is ignored."""
        forms, starts = self.document.morphemes.forms, self.document.morphemes.starts
        text = self.document.clean.text
        waiting: dict[str, list[int]] = {}
        line_end = -1
        for match in _BRACKET.finditer(self.tag_letters):
            at = match.start()
            if starts[at] > line_end:
                waiting.clear()
                line_end = text.find("\n", starts[at]) % (len(text) + 1)
            if openers := waiting.get(forms[at]):
                self.closers[openers.pop()] = at
            elif forms[at] in _CLOSERS:
                waiting.setdefault(_CLOSERS[forms[at]], []).append(at)

    def _join_named_entities(self, letters: list[str]) -> None:
        sentences, word_of = self.document.words.sentences, self.document.morphemes.words
        for match in _FOREIGN_WORDS.finditer(self.tag_letters):
            first, stop = match.span()
            if sentences[word_of[first - 1]] == sentences[word_of[stop - 1]]:
                letters[first:stop] = "i" * (stop - first)
        for first, last, ne_type in self.document.named_entities:
            for part_first, part_last in self._parts(first, last, ne_type):
                self._join(letters, part_first, part_last, ne_type)
        for first, last in paired_names(self.document, self.tag_letters):
            if letters[first] != "i" and letters[last + 1] != "i":
                self._join(letters, first, last, "PS")

    def _parts(self, first: int, last: int, ne_type: str) -> Iterator[tuple[int, int]]:
        """Cuts a named entity before a bracket, and an address into its places: 경기도, 광주시."""
        letters = self.tag_letters
        for at in range(first + 1, last + 1):
            if letters[at] in "oO" or (
                ne_type == "LC" and letters[at] == "P" and self._is_region(first, at - 1)
            ):
                yield from self._trimmed(first, at - 1)
                first = at
        yield from self._trimmed(first, last)

    def _is_region(self, first: int, last: int) -> bool:
        name = self.document.surface(first, last)
        return name in PLACES or bool(place_parts(name)[1])

    def _trimmed(self, first: int, last: int) -> Iterator[tuple[int, int]]:
        while first <= last and self.tag_letters[last] in _NEVER_AT_AN_EDGE:
            last -= 1
        while first <= last and self.tag_letters[first] in _NEVER_AT_AN_EDGE:
            first += 1
        if first <= last:
            yield first, last

    def _join(self, letters: list[str], first: int, last: int, label: str) -> None:
        letter = "d" if label in ("DT", "TI", "QT") else "p"
        if letters[first] != "i":
            letters[first] = letter.upper() if letters[first] < "a" or first - 1 in self.types else letter
        letters[first + 1 : last + 1] = "i" * (last - first)
        self.types[last] = first, label
        after = last + 1
        if self.tag_letters[after] in "nxbr" and self.tag_letters[after + 1] < "a" and letter == "p":
            if (
                self.document.morphemes.forms[after] in _PARTICLES
            ):  # after a rare name Kiwi takes one for a noun
                letters[after] = "j"

    def _read_brackets(self, letters: list[str]) -> None:
        forms, word_of = self.document.morphemes.forms, self.document.morphemes.words
        bracket_end = title_end = quotation_end = -1
        for opener, closer in sorted(self.closers.items()):
            mark, size = forms[opener], closer - opener - 1
            if mark in "(（":
                if opener > bracket_end:
                    self.bracketed[opener + 1 : closer] = [True] * size
                    bracket_end = closer
            elif opener < title_end or not size:
                continue
            elif self._is_title(opener, closer):
                named = self.types.get(closer - 1, (-1, ""))
                several = word_of[opener + 1] != word_of[closer - 1]
                label = "title" if mark in _TITLE_MARKS else "quoted" if several else ""
                if label:
                    self._join(letters, opener + 1, closer - 1, named[1] if named[0] == opener + 1 else label)
                title_end = closer
            elif opener > quotation_end and (
                mark in _DOUBLE_QUOTES or mark in _SINGLE_QUOTES or mark in "「『"
            ):
                self.quotation_of[opener + 1 : closer] = [len(self.quotations)] * size
                self.quotations.append((opener, closer))
                quotation_end = closer

    def _is_title(self, opener: int, closer: int) -> bool:
        """Whether the marks hold a name or a term, rather than speech."""
        morphemes = self.document.morphemes
        mark = morphemes.forms[opener]
        if closer - opener > MAX_TITLE_MORPHEMES:
            return False
        if mark in _TITLE_MARKS:
            return morphemes.tags[closer - 1] not in ("SF", "SE")
        words = morphemes.words[closer] - morphemes.words[opener] + 1
        if self.tag_letters[closer - 1] not in _NOUN_LETTERS or words > MAX_QUOTED_NAME_WORDS:
            return False
        inside = self.tag_letters[opener + 1 : closer].lower()
        return "q" not in inside and (
            mark in _SINGLE_QUOTES or (mark in _DOUBLE_QUOTES and "j" not in inside)
        )

    def _extents(self) -> list[int]:
        """For each word, the first morpheme of the phrase that it heads, without conjuncts."""
        words = self.document.words
        extents, labels = words.bounds[:-1], words.labels
        for word, head in enumerate(words.heads):
            if head > word and extents[word] < extents[head]:
                label = labels[word]
                if label in _MODIFIER_LABELS or labels[head][:2] == "VP":
                    extents[head] = extents[word]
        return extents
