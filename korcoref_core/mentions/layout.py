"""The nouns of a document that no mention may cut, and what is known of each position."""

import re
from collections.abc import Iterator

from korcoref_core.candidate import NUMERIC_TYPES, Candidate
from korcoref_core.document import Document
from korcoref_core.mentions.brackets import Brackets
from korcoref_core.mentions.letters import tag_letters
from korcoref_core.mentions.misread_names import broken_nouns, misread_names
from korcoref_core.mentions.named_spans import named_spans
from korcoref_core.mentions.paired_names import paired_names
from korcoref_core.names import surname_of

# "i" is any morpheme inside a name or a title, and joins it to the one before.
_NOUN = re.compile(r"[NPBRQLHDFMnpbrqlhdfm](?:[npbrqlhdfxi]|(?<=[dD])u|k[nplhd]|(?<=[dD])sd)*")
_FOREIGN_WORDS = re.compile(r"(?<=[Ll])(?:[uk]|[LD]){0,30}L|(?<=[Hh])H+")
_DOTTED = re.compile("(?<=[NPBMF])s(?=[npb])")
_MODIFIER_LABELS = frozenset({"NP", "DP", "NP_MOD", "VP_MOD", "VNP_MOD"})


class Layout:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.tag_letters = tag_letters(document)
        self.brackets = Brackets(document, self.tag_letters)
        self.extents = _extents(document)
        # A name's first morpheme and label, by its last. A label is a type, "title", "quoted", "name" or "".
        self.types: dict[int, tuple[int, str]] = {}
        self.roles: dict[int, str] = {}  # of the names whose particle Kiwi misread, by their last morpheme

        letters = list(self.tag_letters)
        self._join_by_spelling(letters)
        self._join_names(letters)
        self._repair_names(letters)
        self.letters = "".join(letters)  # as `tag_letters`, with each name made one noun

    def nouns(self) -> Iterator[tuple[int, int]]:
        """The spans, end exclusive, of the nouns: 물류센터, 바다의 노래."""
        return map(re.Match.span, _NOUN.finditer(self.letters))

    def letters_of(self, noun: Candidate) -> str:
        """The lower-case letters of a noun's tags."""
        return self.tag_letters[noun.first : noun.last + 1].lower()

    def _join_by_spelling(self, letters: list[str]) -> None:
        morphemes, sentences = self.document.morphemes, self.document.words.sentences
        for match in _FOREIGN_WORDS.finditer(self.tag_letters):
            first, stop = match.span()
            if sentences[morphemes.words[first - 1]] == sentences[morphemes.words[stop - 1]]:
                letters[first:stop] = "i" * (stop - first)
        for match in _DOTTED.finditer(self.tag_letters):  # 한·중 and 일·생활 are one noun, 서울·부산 two
            at = match.start()
            before, dot, after = morphemes.forms[at - 1 : at + 2]
            if dot == "·" and 1 in (len(before), len(after)):
                letters[at] = "i"

    def _join_names(self, letters: list[str]) -> None:
        document = self.document
        people = list(paired_names(document, self.tag_letters))
        for first, last, ne_type in named_spans(document, self.tag_letters, people):
            self._join(letters, first, last, ne_type)
        for first, last, label in broken_nouns(document, self.tag_letters):
            if letters[first] != "i" and letters[last + 1] != "i" and (label or last not in self.types):
                self._join(letters, first, last, label)
        for first, last in people:
            self._join(letters, first, last, "PS")
        for first, last in self.brackets.quoted:
            if self.types.get(last, (-1, ""))[0] != first:
                self._join(letters, first, last, "quoted")
        for first, last in self.brackets.titles:
            self._join(letters, first, last, "title")

    def _repair_names(self, letters: list[str]) -> None:
        document = self.document
        known = {document.surface(*term): "" for term in self.brackets.terms}
        for last, (first, label) in self.types.items():
            if label not in NUMERIC_TYPES and len(name := document.surface(first, last)) > 1:
                known[name] = label
                if label == "PS" and len(name) == 3 and surname_of(name):
                    known.setdefault(name[1:] + "이", label)  # the familiar form: 이든이
        for first, last, label, role in misread_names(document, self.tag_letters, known):
            stop = document.words.bounds[document.morphemes.words[last] + 1]
            if letters[first] != "i" and letters[stop - 1] != "i":
                self._join(letters, first, last, self.types.get(last, (first, label))[1])
                letters[last + 1 : stop] = "j" * (stop - last - 1)
                self.roles[last] = role

    def _join(self, letters: list[str], first: int, last: int, label: str) -> None:
        letter = "d" if label in NUMERIC_TYPES else "p"
        if letters[first] != "i":
            before = self.types.get(first - 1, (first, label))[1]
            apart = before != label and not {before, label} <= {"LC", "OG"}  # 환경부임태호1차관
            letters[first] = letter.upper() if letters[first] < "a" or apart else letter
        letters[first + 1 : last + 1] = "i" * (last - first)
        self.types[last] = first, label


def _extents(document: Document) -> list[int]:
    """For each word, the first morpheme of the phrase that it heads, without conjuncts."""
    words = document.words
    extents, labels = words.bounds[:-1], words.labels
    for word, head in enumerate(words.heads):
        if head > word and (labels[word] in _MODIFIER_LABELS or labels[head][:2] == "VP"):
            extents[head] = min(extents[head], extents[word])
    return extents
