"""Sieves for constructions in which the text itself says that two phrases are one thing."""

import re

from korcoref_core.candidate import NUMERIC_TYPES, Candidate
from korcoref_core.lexicon import PLACES, WORDS
from korcoref_core.names import has_hangul, is_subsequence
from korcoref_core.sieves.resolution import Resolution

_DEFINITION = re.compile(
    r"(?:^|[,\s])(?:{})[\s,:]*[‘'“\"「]?(?P<term>[^‘’'“”\"「」,()]+?)[’'”\"」]?"
    r"(?:\s*(?:이?라고?|으?로)\s*(?:한다|함|칭함|칭한다|표기)\.?)?\s*(?:,|$)".format(
        "|".join(sorted(WORDS["defining"], key=lambda word: (-len(word), word)))
    )
)


def defined_term(resolution: Resolution) -> None:
    """A term defined in brackets, and its later uses: 한울개발공사(이하 ‘공사’) … 공사."""
    document, candidates = resolution.document, resolution.candidates
    definitions: dict[
        int, tuple[str, int]
    ] = {}  # a term and its owner, by the first candidate in the bracket
    for owner, opener, closer, inside in resolution.asides:
        if inside and (match := _DEFINITION.search(document.surface(opener + 1, closer - 1))):
            definitions[inside[0]] = "".join(match["term"].split()), owner
    owners: dict[str, int] = {}
    for index, candidate in enumerate(candidates if definitions else ()):
        if index in definitions:
            term, owner = definitions[index]
            owners[term] = owner
        if candidate.key in owners and (candidate.kind == "name" or _stands_alone(resolution, index)):
            resolution.link(index, owners[candidate.key], renaming=True)


def _stands_alone(resolution: Resolution, index: int) -> bool:
    """Whether a common noun is used like a name: 공사는 and 공사 관계자, but not 공사 기간 or 낡은 공사."""
    candidate = resolution.candidates[index]
    if candidate.role != "compound":
        return candidate.modifier != "quantifier"
    following = resolution.candidates[max(index - 1, 0)]
    return following.first == candidate.first and following.animacy == "human"


def bracket_alias(resolution: Resolution) -> None:
    """A name's acronym or short form in brackets: 세계습지보전협회(WWCO), 한국전력공사(한전)."""
    _link_brackets(resolution, original=False)


def original_spelling(resolution: Resolution) -> None:
    """A name's spelling in its own script, if the text goes on to use it: 루미나(Lumina) … Lumina는."""
    _link_brackets(resolution, original=True)


def _link_brackets(resolution: Resolution, original: bool) -> None:
    candidates, forms = resolution.candidates, resolution.document.morphemes.forms
    for owner, opener, _, inside in resolution.asides:
        outer = candidates[owner]
        for index in inside:
            inner = candidates[index]
            whole_item = forms[inner.first - 1] in "(（,·;" and forms[inner.last + 1] in ")）,·;"
            if not whole_item or inner.type in NUMERIC_TYPES:
                continue
            if _is_short_form(inner, outer) or _is_short_form(outer, inner):
                if not original:
                    resolution.link(index, owner, renaming=True)
            elif original and inner.first == opener + 1 and inner.kind == "name" and _spells(inner, outer):
                resolution.link(index, owner, renaming=True)


def _spells(inner: Candidate, outer: Candidate) -> bool:
    """엘지(LG) spells the name; 과기부(ICT) says what it handles."""
    aside = inner.key.isupper() and (len(inner.key) > len(outer.key) or outer.semantic_class == "agency")
    return has_hangul(inner.key) != has_hangul(outer.key) and not aside


def _is_short_form(short: Candidate, long: Candidate) -> bool:
    size = len(short.key)
    if size < 2 or short.generic or long.key in PLACES or long.title:
        return False
    if not short.key.isascii():
        cut = short.key not in long.key or short.kind == long.kind == "name"
        return cut and size < len(long.key) and is_subsequence(short.key, long.key)
    if sum(map(str.isupper, short.key)) < max(2, size - 2):
        return False
    if long.key.isascii():
        return size < len(long.key) and is_subsequence(short.key.upper(), long.key.upper())
    return len(long.key) > size + 1 or (
        long.kind == "name" and 2 < size < 2 * len(long.key)
    )  # not 과기부(SW)


def side(resolution: Resolution) -> None:
    """A party and its side: 새봄유통 측."""
    candidates = resolution.candidates
    for index in resolution.of_kind["nominal"]:
        if candidates[index].head == "측" and index + 1 < len(candidates):
            party = candidates[index + 1]
            if (party.first, party.last + 1) == (candidates[index].first, candidates[index].last):
                was_resolved = resolution.resolved[index + 1]
                resolution.link(index + 1, index)
                resolution.resolved[index : index + 2] = True, was_resolved


def copula(resolution: Resolution) -> None:
    """The subject and the noun of 이다: 누리관은 시립 도서관이다."""
    candidates, tags = resolution.candidates, resolution.document.morphemes.tags
    subject = None
    for index, candidate in enumerate(candidates):
        if candidate.bracketed or candidate.quotation >= 0:
            continue
        if subject is None or candidates[subject].sentence != candidate.sentence:
            subject = index if candidate.role == "topic" else None
        elif (
            candidate.role == "predicate" and candidate.semantic_class and candidate.type not in NUMERIC_TYPES
        ):
            ending = tags[candidate.last + 1 : candidate.last + 4]
            if ending[0] == "VCP" and "ETM" not in ending and _same_sort(candidates[subject], candidate):
                resolution.link(index, subject)


def _same_sort(subject: Candidate, predicate: Candidate) -> bool:
    """Leaves 산업부는 … 계획이다, which says what the subject will do."""
    if predicate.semantic_class == "document" or predicate.key == "곳":
        return False
    return subject.kind == "name" and subject.animacy in (predicate.animacy, None)


def role_appositive(resolution: Resolution) -> None:
    """A role directly before its holder's name: 주장 여민준, 후임인 권다인 대표."""
    candidates, tags = resolution.candidates, resolution.document.morphemes.tags
    role_ending_at = {}
    for index, candidate in enumerate(candidates):
        if candidate.kind == "nominal" and candidate.animacy == "human" and candidate.number != "plural":
            if candidate.role == "compound":
                role_ending_at[candidate.last + 1] = index
            elif tags[candidate.last + 1 : candidate.last + 3] == ["VCP", "ETM"]:
                role_ending_at[candidate.last + 3] = index
        elif candidate.type == "PS" and candidate.first in role_ending_at:
            resolution.link(index, role_ending_at[candidate.first])
