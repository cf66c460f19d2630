"""Sieves for the short names of organisations and other things."""

from korcoref_core.candidate import SUBJECT_ROLES, Candidate
from korcoref_core.lexicon import (
    NOUNS,
    ORGANIZATION_CLASSES,
    PLACES,
    WORDS,
    listed_ending,
    name_ending,
    office_of,
)
from korcoref_core.names import initials, is_subsequence
from korcoref_core.sieves.resolution import MAX_TRIES, Resolution

_MAX_ACRONYM = 8
_MAX_ABBREVIATED = 18
_LOST_IN_FRONT = ("한국", "대한", "국립", "국제", "전국", "국가")
_LOST_BEHIND = ("학교", "등학교", "원회", "공사", "그룹", "회", "합", "구원", "학")
_KIND_WORDS = {"company": ["회사", "사측"], "team": ["구단"], "school": ["학교", "대학"]}


def acronym(resolution: Resolution) -> None:
    """Nouns or syllables of a longer name, in order, or its initials: 한국산림기술진흥원 … 산기원."""
    candidates = resolution.candidates
    nouns = resolution.unresolved("name", "nominal")
    by_start: dict[str, list[int]] = {}
    for index in nouns:
        if len(candidates[index].key) > 3:
            for start in _starts(candidates[index]):
                by_start.setdefault(start, []).append(index)
    for index in nouns if by_start else ():
        short = candidates[index]
        if short.generic or not 2 <= len(short.key) <= _MAX_ACRONYM:
            continue
        if short.key.isascii():
            resolution.link_first(index, by_start.get(short.key, ())[:MAX_TRIES])
        elif short.key[0] in by_start and _may_be_acronym(short):
            longer = by_start[short.key[0]][: 4 * MAX_TRIES]
            fitting = (other for other in longer if _abbreviates(short, candidates[other]))
            resolution.link_first(index, fitting, renaming=True)


def _starts(long: Candidate) -> list[str]:
    """The initials of a name in Latin letters, or the syllables that a Korean short form can open with."""
    if not long.name and not (long.semantic_class in ORGANIZATION_CLASSES and len(long.head) > 5):
        return []
    if long.key.isascii():
        return list(dict.fromkeys(initials(long.name))) if " " in long.name else []
    if long.type == "PS" or long.semantic_class == "work" or len(long.key) > _MAX_ABBREVIATED:
        return []
    return list(dict.fromkeys(stem[0] for stem in _stems(long.key)))


def _may_be_acronym(short: Candidate) -> bool:
    if short.key in PLACES or short.key in NOUNS or short.key in WORDS["term"]:
        return False
    if short.kind == "name":
        return not short.title
    return short.first == short.head_first and (
        len(short.key) == 3 or short.role in (*SUBJECT_ROLES, "conjunct")
    )


def _stems(name: str) -> list[str]:
    return [name, name[2:]] if name.startswith(_LOST_IN_FRONT) and len(name) > 5 else [name]


def _abbreviates(short: Candidate, long: Candidate) -> bool:
    key, name = short.key.replace("련", "연"), long.key.replace("련", "연")  # 전경련
    stems = _stems(name)
    if len(key) >= len(name) or not any(stem[0] == key[0] and is_subsequence(key, stem) for stem in stems):
        return False
    if name.startswith(key):  # 서울대 of 서울대학교, but not 서울
        return name[len(key) :] in _LOST_BEHIND and short.semantic_class != "company"
    if key in name:
        return stems[-1] in (key, key + "공사", key + "원회")
    if long.semantic_class not in ORGANIZATION_CLASSES and (long.type != "OG" or long.semantic_class):
        return short.kind == "name" and key[-2:] == name[-2:] and len(key) > 3  # not 전기차 of 전기이륜차
    if (key[-1] in "부처" and key[-1] != name[-1]) or (not long.semantic_class and len(name) < 7):
        return False
    ending = listed_ending(key) or name_ending(key)[0]
    if len(ending) > 1 and ending not in WORDS["shortened"]:  # 중소기업 is not 중소벤처기업부
        return name.endswith(ending) and long.semantic_class not in ("company", "school")
    return len(key) > 2 or (short.kind == "name" and short.type != "PS" and len(name_ending(name)[0]) > 1)


def short_form(resolution: Resolution) -> None:
    """A body called by its kind, or a person by their office: 새봄복지재단 … 재단은, 윤 대통령 … 대통령은."""
    candidates = resolution.candidates
    earlier: dict[str, list[int]] = {}
    for index, candidate in enumerate(candidates):
        if candidate.kind == "name" and candidate.key not in WORDS["short_form"]:
            if (
                candidate.type in ("OG", "LC", "PS")
                and not candidate.bracketed
                and candidate.role != "compound"
            ):
                for word in _kind_words(candidate):
                    earlier.setdefault(word, []).append(index)
        elif candidate.key in earlier and not resolution.resolved[index] and _speaks(resolution, index):
            names = earlier[candidate.key][-MAX_TRIES:]
            subjects = [other for other in names if candidates[other].role in SUBJECT_ROLES]
            resolution.link_latest(index, subjects or names)


def _kind_words(name: Candidate) -> list[str]:
    if name.type == "PS":
        return [office_of(name.title)] if NOUNS.get(office_of(name.title)) == "title" else []
    key = name.key
    words = [ending for size in (1, 2, 3) if (ending := key[-size:]) in WORDS["short_form"] and ending != key]
    return words + _KIND_WORDS.get(name.semantic_class or ("company" if name.type == "OG" else ""), [])


def _speaks(resolution: Resolution, index: int) -> bool:
    """Whether a bare noun is the topic, or stands before 관계자 or 측."""
    noun, outer = resolution.candidates[index], resolution.candidates[index - 1]
    if noun.determiner or noun.modifier or (noun.animacy == "human" and noun.role != "topic"):
        return False
    return noun.role == "topic" or (outer.first == noun.first and outer.head in ("관계자", "측"))
