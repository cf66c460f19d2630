"""People whom a document names twice, in full and in short, which proves both forms to be names.

Kiwi and the encoder misread rare names: 이로운 is also an adjective, and the 반 of 반 대표 a noun.
"""

import re
from collections.abc import Iterator

from korcoref_core.document import Document
from korcoref_core.lexicon import NOUNS, PLACES, TITLE_CLASSES, WORDS, office_of
from korcoref_core.mentions.letters import Span
from korcoref_core.names import is_placeholder, surname_of

_TITLES = frozenset(noun for noun, label in NOUNS.items() if label in TITLE_CLASSES) | {"장"}
_SURNAMES = WORDS["surname"]
_AFTER_GIVEN_NAME = WORDS["courtesy"] - {"군", "양"}
_AGE = re.compile(r"\(\d+[^)]*\)?$")
_HOLDER = re.compile("[sS]?([A-Z][^osA-Z]{0,4})[os]")
_WORDS_BEFORE_TITLE = 4


def paired_names(document: Document, letters: str) -> Iterator[Span]:
    """The names in 이로운 장관 … 이 장관, in (원장 마루한) … 마루한 원장, and in 서은우 … 은우 오빠."""
    forms = document.morphemes.forms
    short: dict[tuple[str, str], list[Span]] = {}  # by surname and office
    full: dict[tuple[str, str], list[Span]] = {}
    given: dict[str, list[Span]] = {}
    holders: set[str] = set()
    titles = {form for form in set(forms) if form in _TITLES or len(form) > 3 and form[-2:] in _TITLES}
    for at in [at for at, form in enumerate(forms) if form in titles]:
        office = office_of(forms[at - 1] + "장" if forms[at] == "장" else forms[at])  # 소방서 and 장
        if NOUNS.get(office) not in TITLE_CLASSES:
            continue
        if letters[at - 1 : at + 1] == "on" and (holder := _holder_after(document, letters, at)):
            name = document.surface(*holder)
            full.setdefault((surname_of(name), office), []).append(holder)
            holders.add(name)
            yield holder
        for distance, (text, span) in enumerate(_words_before(document, at)):
            if text in holders or (
                distance == 0 and forms[at] in ("씨", "군", "양") and is_placeholder(text)
            ):
                yield span
            elif distance <= (letters[at] >= "a") and text in _SURNAMES:  # 금 원내대표 too
                short.setdefault((text, office), []).append(span)
            elif distance == 0 and len(text) == 2 and forms[at] in _AFTER_GIVEN_NAME:
                given.setdefault(text, []).append(span)
            if (surname := surname_of(text)) and len(text) in (3, len(surname) + 2) and _may_be_name(text):
                full.setdefault((surname, office), []).append(span)
            if letters[span[1]] in "jegwsoa" or text in _SURNAMES:
                break

    for pair, spans in short.items():
        # 이 교수 and 한 의원 are as often "this professor" and "a lawmaker".
        doubtful = all(letters[first] in "Mm" for first, _ in spans)
        names = [
            span for span in full.get(pair, ()) if _reads_as_name(letters[span[0] : span[1] + 1], doubtful)
        ]
        if names:
            yield from names
            yield from (span for span in spans if span > names[0] or not doubtful)
    if given:
        yield from _with_surnames(document, given)


def _holder_after(document: Document, letters: str, title: int) -> Span | None:
    """The name in (청장 모한별)."""
    if match := _HOLDER.match(letters, title + 1):
        span = match.start(1), match.end(1) - 1
        name = document.surface(*span)
        personal = surname_of(name) or (match[1] == "P" and len(name) == 3)
        if personal and _may_be_name(name) and name not in WORDS["generic"] and len(name) > 2:
            return span
    return None


def _words_before(document: Document, title: int) -> Iterator[tuple[str, Span]]:
    """The words before a title, nearest first, without an age or the 전 of 김 전 장관."""
    morphemes, words = document.morphemes, document.words
    word, last = morphemes.words[title], title - 1
    sentence = words.sentences[word]
    for word in range(word, max(word - _WORDS_BEFORE_TITLE, -1), -1):  # noqa: B020
        first = words.bounds[word]
        if words.sentences[word] != sentence:
            return
        while first < last and morphemes.tags[first] in ("SSO", "SW"):
            first += 1
        if first <= last:
            text = document.surface(first, last)
            if ")" in text and (age := _AGE.search(text)):
                text = text[: age.start()]
                while last > first and morphemes.starts[last] >= morphemes.starts[first] + len(text):
                    last -= 1
            if (
                text not in WORDS["title_prefix"]
                or morphemes.tags[first] == "NNP"
                or _opens_phrase(document, first)
            ):
                yield text, (first, last)
        last = words.bounds[word] - 1


def _opens_phrase(document: Document, first: int) -> bool:
    return first == 0 or document.morphemes.tags[first - 1][0] in "JES"


def _may_be_name(text: str) -> bool:
    return text not in NOUNS and text not in PLACES and text[-1] not in "부청처과팀단당는을를에"


def _reads_as_name(letters: str, doubtful: bool) -> bool:
    letters = letters.lower()
    return "p" in letters and letters[-1] not in "je" if doubtful else letters != "pe"


def _with_surnames(document: Document, given: dict[str, list[Span]]) -> Iterator[Span]:
    text, morphemes, bounds = document.clean.text, document.morphemes, document.words.bounds
    for first, stop in zip(bounds, bounds[1:]):
        start = morphemes.starts[first]
        name = text[start + 1 : start + 3]
        if name in given and text[start] in _SURNAMES and text[start : start + 3] not in NOUNS:
            last = next((at for at in range(first, stop) if morphemes.ends[at] == start + 3), None)
            if last is not None and (last + 1 == stop or morphemes.tags[last + 1][0] in "JSV"):
                yield first, last
                yield from given[name]
                given[name] = []
