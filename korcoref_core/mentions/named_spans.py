"""The encoder's named entities, cut where one span holds several things."""

from collections.abc import Iterator

from korcoref_core.candidate import NUMERIC_TYPES
from korcoref_core.document import Document, NamedEntity
from korcoref_core.lexicon import NOUNS, PLACES, PRONOUNS, WORDS, name_ending, office_of
from korcoref_core.mentions.letters import Span
from korcoref_core.names import place_parts, surname_of

_NEVER_AT_AN_EDGE = frozenset("jecosukJECOSUK")


def named_spans(document: Document, letters: str, people: list[Span]) -> Iterator[NamedEntity]:
    """Cuts at a bracket, around a person, between conjuncts, and an address into its places."""
    edges = {edge for first, last in people for edge in (first, last + 1)}
    for first, last, ne_type in document.named_entities:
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


def _type_before_cut(document: Document, first: int, at: int, last: int, ne_type: str) -> str | None:
    """The type of the words before `at`, if they are a thing of their own."""
    forms, tags = document.morphemes.forms, document.morphemes.tags
    before, after = document.surface(first, at - 1), document.surface(at, last)
    if ne_type in NUMERIC_TYPES:  # 그 해 8월, 2025 새싹도서전
        noun = tags[at] in ("NNG", "NNP") and len(forms[at]) > 3 and forms[at] not in NOUNS
        return ne_type if noun or before.replace(" ", "") in PRONOUNS else None
    if before in WORDS["demonstrative"] and len(before) > 1:
        return ne_type
    titled = NOUNS.get(office_of(after)) == "title"
    if _is_full_name(before) and (titled or (ne_type == "PS" and name_ending(after, "OG")[2] == "agency")):
        return "PS"
    if ne_type == "PS":
        return ne_type if NOUNS.get(after) == "title" else None
    listed = tags[at - 1] in ("JC", "SP") and len(before) > 4
    return ne_type if listed or (ne_type == "LC" and tags[at][:2] == "NN" and _is_region(before)) else None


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
    form = document.morphemes.forms[first]
    if first == last and form in WORDS["demonstrative"] and len(form) > 1:
        return
    wordy = letters[first] in "NP" and "d" not in letters[first : last + 1].lower()
    if wordy and (ne_type == "QT" or (ne_type == "DT" and len(form) > 3 and form not in NOUNS)):
        return  # 청주위 is no rank, and 새싹도서전 no date
    alone_or_label = first == last or letters[first - 1 : first + 1] == "on"  # (청장 구본율)
    if not (alone_or_label and NOUNS.get(form) == "title"):
        yield NamedEntity(first, last, ne_type)
