"""The encoder's named entities, cut where one span holds several things."""

from collections.abc import Iterator

from korcoref_core.candidate import NUMERIC_TYPES
from korcoref_core.document import Document, NamedEntity
from korcoref_core.lexicon import (
    HUMAN_CLASSES,
    NAME_ENDINGS,
    NOUNS,
    PLACES,
    PRONOUNS,
    TITLE_CLASSES,
    WORDS,
    listed_ending,
    name_ending,
    office_of,
)
from korcoref_core.mentions.letters import Span
from korcoref_core.names import place_parts, surname_of

_DETERMINERS = frozenset(word for word in WORDS["demonstrative"] if len(word) > 1)
_NEVER_AT_AN_EDGE = frozenset("jecosukJECOSUK")


def named_spans(document: Document, letters: str, people: list[Span]) -> Iterator[NamedEntity]:
    """Cuts at a bracket, around a person, between conjuncts, and an address into its places."""
    edges = {edge for first, last in people for edge in (first, last + 1)}
    for first, last, ne_type in document.named_entities:
        if first == last and letters[first] == "P" and ne_type in ("LC", "OG"):  # most are one proper noun
            yield NamedEntity(first, last, ne_type)
            continue
        if letters[first] >= "a" and ne_type not in NUMERIC_TYPES:
            first = _start_of_name(document, letters, first)
        if ne_type == "OG" and first < last and _is_local_government(document.surface(first, last)):
            ne_type = "LC"
        for at in range(first + 1, last + 1):
            if letters[at] in "oO" or at in edges:
                part_type: str | None = ne_type
            else:
                part_type = (
                    _type_before_cut(document, first, at, last, ne_type) if letters[at] < "a" else None
                )
            if part_type:
                yield from _trimmed(document, letters, first, at - 1, part_type)
                first = at
        yield from _trimmed(document, letters, first, last, ne_type)


def _start_of_name(document: Document, letters: str, first: int) -> int:
    """Takes in a syllable or two that Kiwi read as a verb or a particle: the 가 of 가온누리재단."""
    start = document.words.bounds[document.morphemes.words[first]]
    lost = document.surface(start, first - 1)
    return start if letters[start] in "WJECGV" and len(lost) < 3 and lost.isalpha() else first


def _type_before_cut(document: Document, first: int, at: int, last: int, ne_type: str) -> str | None:
    """The type of the words before `at`, if they are a thing of their own."""
    tags = document.morphemes.tags
    before, after = document.surface(first, at - 1), document.surface(at, last)
    if ne_type in NUMERIC_TYPES:  # 그 해 8월, 2025 새싹도서전
        return ne_type if _is_event(after) or before.replace(" ", "") in PRONOUNS else None
    if before in _DETERMINERS:
        return ne_type
    if _is_full_name(before):
        employer = ne_type == "PS" and name_ending(after, "OG")[2] == "agency"
        if employer or NOUNS.get(office_of(after)) == "title":
            return "PS"
    if ne_type == "PS":  # 남궁현 시장, 농부 고은찬
        return ne_type if _is_title(after, tags[at]) or _is_role(before) else None
    listed = tags[at - 1] in ("JC", "SP") and len(before) > 4
    return ne_type if listed or (ne_type == "LC" and tags[at][:2] == "NN" and _is_region(before)) else None


def _is_title(text: str, first_tag: str) -> bool:
    compound = first_tag == "NNG" and len(text) > 3 and NOUNS.get(listed_ending(text)) == "title"  # 원내대표
    return compound or NOUNS.get(text) in TITLE_CLASSES


def _is_event(text: str) -> bool:
    classes = NOUNS.get(listed_ending(text)), name_ending(text)[2]
    return len(text) > 3 and text.isalpha() and "event" in classes


def _is_role(text: str) -> bool:
    return len(text) > 1 and NOUNS.get(text) in HUMAN_CLASSES


def _is_full_name(form: str) -> bool:
    return (
        len(form) == 3
        and bool(surname_of(form))
        and not _is_region(form)
        and form[-1] not in "부청처대당회군"
    )


def _is_region(name: str) -> bool:
    return name in PLACES or bool(place_parts(name)[1])


def _is_local_government(name: str) -> bool:
    """강원도 고성군 is the place, also where it acts."""
    province, _, rest = name.partition(" ")
    return PLACES.get(province, ("",))[0] == "province" and 1 < len(rest) < 5 and rest[-1] in "시군구"


def _trimmed(document: Document, letters: str, first: int, last: int, ne_type: str) -> Iterator[NamedEntity]:
    while first <= last and letters[last] in _NEVER_AT_AN_EDGE:
        last -= 1
    while first <= last and letters[first] in _NEVER_AT_AN_EDGE:
        first += 1
    if first > last:
        return
    if not _is_mistaken(document, letters, first, last, ne_type):
        yield NamedEntity(first, last, ne_type)


def _is_mistaken(document: Document, letters: str, first: int, last: int, ne_type: str) -> bool:
    """Whether the lexicon knows these words as something other than the encoder says."""
    text = document.surface(first, last)
    if ne_type in NUMERIC_TYPES:  # 청주위 is no rank, and 새싹도서전 no date
        wordy = letters[first] in "NP" and text.isalpha()
        return wordy and (ne_type == "QT" or (len(text) > 3 and NOUNS.get(listed_ending(text)) != "time"))
    label = letters[first - 1 : first + 1] == "on" and NOUNS.get(document.morphemes.forms[first]) == "title"
    if label or text in _DETERMINERS or NOUNS.get(text) in TITLE_CLASSES and len(text) > 1:  # (청장 모한별)
        return True
    if ne_type != "PS" or len(text) < 2:
        return False
    if letters[first : last + 1] == "N" and _is_title(text, "NNG"):
        return True
    common = letters[first : last + 1] in ("N", "n") and text in WORDS["term"] and len(text) > 2
    return (
        common
        or text in NOUNS
        or text in NAME_ENDINGS
        or text in PLACES
        or text[0].isupper()
        and text[1:] == "사"
    )
