"""Sieves for the short forms of people's names."""

from korcoref_core.candidate import Candidate
from korcoref_core.lexicon import NOUNS, WORDS, office_of
from korcoref_core.names import is_surname_only, surname_of
from korcoref_core.sieves.resolution import MAX_TRIES, Resolution

_HEADLINE_SENTENCES = 3
_COMMON_NOUNS = WORDS["generic"] | WORDS["clan"] | NOUNS.keys()


def surname_title(resolution: Resolution) -> None:
    """A surname with a title, after the full name or in a headline: 김재호 교수 … 김 교수."""
    candidates = resolution.candidates
    by_office: dict[tuple[str, str], list[int]] = {}
    by_surname: dict[str, list[int]] = {}
    in_headline: list[int] = []
    for index in resolution.of_kind["name"]:
        person = candidates[index]
        if person.type != "PS" or not person.surname:
            continue
        office = office_of(person.title)
        holders = by_office.setdefault((person.surname, office), [])
        if not is_surname_only(person.name):
            by_surname.setdefault(person.surname, []).append(index)
        elif _is_clan(resolution, index):
            continue
        elif not resolution.link_latest(index, holders):
            namesakes = by_surname.get(person.surname, [])[-MAX_TRIES:]
            free = [other for other in namesakes if _could_hold(candidates[other], office)]
            if not resolution.link_latest(index, free) and person.sentence < _HEADLINE_SENTENCES:
                in_headline.append(index)
        holders.append(index)
    for index in in_headline:
        holders = by_office[candidates[index].surname, office_of(candidates[index].title)][:MAX_TRIES]
        resolution.link_first(
            index, (other for other in holders if not is_surname_only(candidates[other].name))
        )


def _is_clan(resolution: Resolution, index: int) -> bool:
    """김씨 왕조 and 성은 이 speak of the name, not of someone who bears it."""
    surname = resolution.candidates[index]
    if surname.title:
        return resolution.form_after(index) in WORDS["clan"]
    return surname.role in ("other", "predicate", "compound")


def _could_hold(person: Candidate, title: str) -> bool:
    """Whether a person may be called by another title: 김재호 씨 may be 김 교수, but not 김 판사 too."""
    own = person.title
    courtesy = WORDS["courtesy"]
    return not own or not title or (title in courtesy) != (own in courtesy) or title in own


def partial_name(resolution: Resolution) -> None:
    """Part of a person's name: 루카스 할베르그 … 할베르그, 서은우 … 은우 오빠, 영식 … 영식이."""
    candidates = resolution.candidates
    nouns = [index for index in resolution.unresolved("name", "nominal") if _may_be_person(candidates[index])]
    owners: dict[str, list[int]] = {}
    for index in nouns:
        for short in _parts(candidates[index]):
            owners.setdefault(short, []).append(index)
    for index in nouns:
        part = candidates[index]
        key = part.name.replace(" ", "") or part.key
        found = owners.get(key, [])[:MAX_TRIES] + (owners.get(key[:-1], [])[:1] if key[-1] == "이" else [])
        if found in ([], [index]):
            continue
        people = [other for other in found if "human" in (part.animacy, candidates[other].animacy)]
        # Perhaps a mistyped surname, but not the body in 누리온 루미나 회장.
        if part.type in ("OG", "LC"):
            people = [other for other in people if not candidates[other].key.startswith(key)]
        resolution.link_first(
            index, (other for other in people if not resolution.same(index, other)), renaming=True
        )


def _may_be_person(noun: Candidate) -> bool:
    if noun.kind == "name":
        return noun.type == "PS" or not noun.semantic_class
    return len(noun.key) < 4 and not (noun.generic or noun.semantic_class or noun.type)


def _parts(person: Candidate) -> list[str]:
    name = person.name or person.key
    words = name.split()
    if len(words) > 1:
        if words[-1] in _COMMON_NOUNS:  # 가람 가문 is no person, whatever its type
            return []
        parts = [words[-1], words[0], words[0] + words[-1], words[-2] + words[-1]]
        return [part for part in dict.fromkeys(parts) if len(part) > 1 and person.type in ("PS", None)]
    surname = surname_of(name) if len(name) > 2 else ""
    parts = [name[len(surname) :]] if surname and len(name) - len(surname) > 1 else []
    return [*parts, name] if person.name and len(name) > 1 else parts
