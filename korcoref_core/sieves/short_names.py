"""Sieves for the short forms of names."""

from korcoref_core.candidate import Candidate
from korcoref_core.lexicon import NOUNS, PLACES, WORDS, listed_ending, name_ending, office_of
from korcoref_core.names import initials, is_subsequence, is_surname_only, surname_of
from korcoref_core.sieves.resolution import MAX_TRIES, Resolution

_MAX_ACRONYM = 8
_MAX_ABBREVIATED = 18
_SYLLABLES_LOST_IN_FRONT = ("한국", "대한", "국립", "국제", "전국", "국가")


def surname_title(resolution: Resolution) -> None:
    """A surname with a title, after the full name: 김도하 교수 … 김 교수."""
    by_title: dict[tuple[str, str], list[int]] = {}
    by_surname: dict[str, list[int]] = {}
    waiting: list[int] = []  # before any full name, as in a headline
    for index in resolution.of_kind["name"]:
        candidate = resolution.candidates[index]
        if candidate.type != "PS" or not candidate.surname:
            continue
        title = office_of(candidate.title)
        if is_surname_only(candidate.name):
            holders = by_title.get((candidate.surname, title), [])
            namesakes = by_surname.get(candidate.surname, [])[-MAX_TRIES:]
            free = [other for other in namesakes if _could_hold(resolution.candidates[other], title)]
            if not (resolution.link_latest(index, holders) or resolution.link_latest(index, free)):
                waiting.append(index)
        else:
            by_surname.setdefault(candidate.surname, []).append(index)
        by_title.setdefault((candidate.surname, title), []).append(index)
    for index in waiting:
        candidate = resolution.candidates[index]
        holders = by_title[candidate.surname, office_of(candidate.title)][:MAX_TRIES]
        full = (other for other in holders if not is_surname_only(resolution.candidates[other].name))
        if candidate.sentence < 3:
            resolution.link_first(index, full)


def _could_hold(person: Candidate, title: str) -> bool:
    """Whether a person may be called by another title: 김도하 씨 may be 김 교수, but not 김 판사 too."""
    own = person.title
    courtesy = WORDS["courtesy"]
    return not own or not title or (title in courtesy) != (own in courtesy) or title in own


def partial_name(resolution: Resolution) -> None:
    """Part of a person's name: 윌리엄 홀든 … 홀든, 도재이 … 재이 오빠, 영식 … 영식이."""
    candidates = resolution.candidates
    nouns = [index for index in resolution.unresolved("name", "nominal") if _may_be_person(candidates[index])]
    owners: dict[str, list[int]] = {}
    for index in nouns:
        for part in _parts(candidates[index]):
            owners.setdefault(part, []).append(index)
    for index in nouns:
        candidate = candidates[index]
        key = candidate.name.replace(" ", "") or candidate.key
        found = owners.get(key, [])[:MAX_TRIES] + (owners.get(key[:-1], [])[:1] if key[-1] == "이" else [])
        for other in found:
            personal = "human" in (candidate.animacy, candidates[other].animacy)
            if (
                personal
                and not resolution.same(index, other)
                and resolution.link(index, other, renaming=True)
            ):
                break


def _may_be_person(noun: Candidate) -> bool:
    if noun.kind == "name":
        return noun.type == "PS" or not noun.semantic_class
    return len(noun.key) < 4 and not (noun.generic or noun.semantic_class or noun.type)


def _parts(person: Candidate) -> list[str]:
    name = person.name or person.key
    words = name.split()
    if len(words) > 1:
        parts = [words[-1], words[0], words[0] + words[-1], words[-2] + words[-1]]
        return [part for part in dict.fromkeys(parts) if len(part) > 1 and person.type in ("PS", None)]
    surname = surname_of(name) if len(name) > 2 else ""
    parts = [name[len(surname) :]] if surname and len(name) - len(surname) > 1 else []
    return [*parts, name] if person.name and len(name) > 1 else parts


def acronym(resolution: Resolution) -> None:
    """Nouns or syllables of a longer name, in order, or its initials: 한국해양소재연구원 … 해소연."""
    candidates = resolution.candidates
    names = [index for index in resolution.unresolved("name") if candidates[index].type != "PS"]
    by_start: dict[str, list[int]] = {}
    for index in names:
        candidate = candidates[index]
        if candidate.key.isascii():
            starts = [*dict.fromkeys(initials(candidate.name))] if " " in candidate.name else []
        elif 3 < len(candidate.key) <= _MAX_ABBREVIATED and candidate.semantic_class != "work":
            starts = [*dict.fromkeys(stem[0] for stem in _stems(candidate.key))]
        else:
            continue
        for start in starts:
            by_start.setdefault(start, []).append(index)
    for index in resolution.unresolved("name", "nominal") if by_start else ():
        candidate = candidates[index]
        key = candidate.key
        if candidate.generic or not 2 <= len(key) <= _MAX_ACRONYM:
            continue
        if key.isascii():
            resolution.link_first(index, by_start.get(key, ())[:MAX_TRIES])
        elif key[0] in by_start and key not in PLACES and key not in NOUNS and _may_be_acronym(candidate):
            for other in by_start[key[0]][: 4 * MAX_TRIES]:
                if _abbreviates(candidate, candidates[other]) and resolution.link(
                    index, other, renaming=True
                ):
                    break


def _may_be_acronym(candidate: Candidate) -> bool:
    if candidate.kind == "name":
        return not candidate.title
    return candidate.first == candidate.head_first and candidate.role in ("topic", "subject", "conjunct")


def _stems(name: str) -> list[str]:
    return [name, name[2:]] if name.startswith(_SYLLABLES_LOST_IN_FRONT) and len(name) > 5 else [name]


def _abbreviates(short: Candidate, long: Candidate) -> bool:
    key, name = short.key.replace("련", "연"), long.key.replace("련", "연")  # 전경련
    if len(key) >= len(name) or not any(
        stem[0] == key[0] and is_subsequence(key, stem) for stem in _stems(name)
    ):
        return False
    if name.startswith(key):  # 서울대 of 서울대학교, and 한전 of 한전공사; not 서울 of 서울대학교
        return name[len(key) :] in ("학교", "등학교", "원회", "공사", "그룹", "회", "합", "구원", "학")
    if key in name:
        return key == _stems(name)[-1] or _stems(name)[-1] in (key + "공사", key + "원회")
    if long.type != "OG":  # 라테라노 성당 of 라테라노 대성당, but not 전기차 of 전기이륜차
        return short.kind == "name" and key[-2:] == name[-2:] and len(key) > 3
    ending = listed_ending(key) or name_ending(key)[0]
    if len(ending) > 1 and ending not in WORDS["shortened"]:  # 중소기업 is not 중소벤처기업부
        return name.endswith(ending) and long.semantic_class not in ("company", "school")
    if len(key) == 2:
        return short.kind == "name" and short.type != "PS"
    return True


def short_form(resolution: Resolution) -> None:
    """An organisation called by its kind alone: 새솔복지재단 … 재단은, 여주시 … 시는."""
    candidates = resolution.candidates
    latest: dict[str, list[int]] = {}
    for index, candidate in enumerate(candidates):
        if candidate.kind == "name" and candidate.key not in WORDS["short_form"]:
            if candidate.type in ("OG", "LC") and not candidate.bracketed and candidate.role != "compound":
                for word in _kind_words(candidate):
                    latest.setdefault(word, []).append(index)
        elif candidate.key in latest and not candidate.determiner and not candidate.modifier:
            speaks = candidate.role == "topic" or _before_spokesperson(resolution, index)
            if speaks and not resolution.resolved[index]:
                earlier = latest[candidate.key][-MAX_TRIES:]
                subjects = [other for other in earlier if candidates[other].role in ("topic", "subject")]
                resolution.link_latest(index, subjects or earlier)


def _kind_words(name: Candidate) -> list[str]:
    key = name.key
    words = [ending for size in (1, 2, 3) if (ending := key[-size:]) in WORDS["short_form"] and ending != key]
    return words + _KIND_WORDS.get(name.semantic_class or ("company" if name.type == "OG" else ""), [])


_KIND_WORDS = {"company": ["회사", "사측"], "team": ["구단"], "school": ["학교", "대학"]}


def _before_spokesperson(resolution: Resolution, index: int) -> bool:
    candidate, outer = resolution.candidates[index], resolution.candidates[index - 1]
    return candidate.role == "compound" and outer.first == candidate.first and outer.head == "관계자"
