"""Entities as sets of candidates, and the pairs that can never be one entity.

Each entity keeps what its mentions have said about it, so a constraint lasts through merges and a check
costs the same however large the entity has grown.
"""

import re
from collections.abc import Iterator

from korcoref_core.candidate import SUBJECT_ROLES, Candidate
from korcoref_core.document import Document
from korcoref_core.lexicon import PLACES, WORDS
from korcoref_core.names import has_hangul, is_subsequence, is_surname_only, may_be_one, place_parts

MAX_NAMES = 6
_NUMBER = re.compile(r"(\d+(?:[.,·]\d+)*)(.?)")
_EDITION = re.compile(r"^제?\d+[년회차기대]?")
_FACT_OF_UNIT = {"년": "year", "월": "month", "일": "day", **dict.fromkeys("회차기대", "ordinal")}
# Facts guessed from a name, which a shared name or an explicit alias overrules.
_FROM_SPELLING = frozenset({"human", "surname"})


class _Profile:
    """What is known of one entity."""

    __slots__ = ("facts", "groups", "names")

    def __init__(self, facts: dict[str, object], names: list[str], groups: set[int]) -> None:
        self.facts = facts  # two entities that give one fact different values are different
        self.names = names
        self.groups = groups  # two entities in one group are different: conjuncts, a phrase and its owner


class Partition:
    """Disjoint sets of a document's candidates, by index."""

    def __init__(self, document: Document) -> None:
        self._candidates = document.candidates
        self._parents = list(range(len(self._candidates)))
        self._sizes = [1] * len(self._candidates)
        self._profiles: list[_Profile | None] = [None] * len(self._candidates)
        self._groups: dict[int, set[int]] = {}
        for group, members in enumerate(_kept_apart(document)):
            for member in members:
                self._groups.setdefault(member, set()).add(group)

    def find(self, index: int) -> int:
        """The candidate that stands for this one's entity."""
        parents = self._parents
        while (parent := parents[index]) != index:
            parents[index] = index = parents[parent]
        return index

    def size(self, index: int) -> int:
        return self._sizes[self.find(index)]

    def can_merge(self, i: int, j: int, *, renaming: bool = False) -> bool:
        """Whether the two may be one entity. With `renaming`, the text itself says that it has both names."""
        i, j = self.find(i), self.find(j)
        if i == j:
            return True
        a, b = self._profile(i), self._profile(j)
        if not a.groups.isdisjoint(b.groups):
            return False
        same_name = not set(a.names).isdisjoint(b.names)
        facts = b.facts
        for fact, value in a.facts.items():
            if facts.get(fact, value) != value:
                if fact in _FROM_SPELLING and (renaming or same_name):
                    continue
                return False
        if same_name or renaming or not a.names or not b.names:
            return True
        people = a.facts.get("human") is True or facts.get("human") is True
        pairs = [
            (x, y) for x in _fullest(a.names) for y in _fullest(b.names) if has_hangul(x) == has_hangul(y)
        ]
        return not pairs or any(may_be_one(x, y, people) for x, y in pairs)

    def merge(self, i: int, j: int) -> int:
        """Joins two entities, whether or not they `can_merge`, and returns the new one's `find`."""
        i, j = self.find(i), self.find(j)
        if i == j:
            return i
        if self._sizes[i] < self._sizes[j]:
            i, j = j, i
        kept, gone = self._profile(i), self._profile(j)
        self._parents[j] = i
        self._sizes[i] += self._sizes[j]
        self._profiles[j] = None
        kept.facts = gone.facts | kept.facts
        kept.groups |= gone.groups
        for name in gone.names:
            if name not in kept.names and len(kept.names) < MAX_NAMES:
                kept.names.append(name)
        return i

    def _profile(self, root: int) -> _Profile:
        profile = self._profiles[root]
        if profile is None:
            candidate = self._candidates[root]
            facts = _facts(candidate)
            name = candidate.name.replace(" ", "")
            if "year" in facts or "ordinal" in facts:
                name = _EDITION.sub("", name)
            names = [name] if name and not (candidate.surname and is_surname_only(name)) else []
            profile = self._profiles[root] = _Profile(facts, names, self._groups.get(root) or set())
        return profile


def _fullest(names: list[str]) -> list[str]:
    """Without the short forms, which would join 가람 은행 to 누리 은행 by way of 은행."""
    return [
        name for name in names if not any(name != other and is_subsequence(name, other) for other in names)
    ]


def _facts(candidate: Candidate) -> dict[str, object]:
    facts: dict[str, object] = {}
    key = candidate.key
    if candidate.animacy == "human":
        facts["human"] = True
        if candidate.number:
            facts["number"] = candidate.number
        if candidate.gender:
            facts["gender"] = candidate.gender
    elif candidate.animacy and candidate.number != "plural" and candidate.kind in ("name", "pronoun"):
        facts["human"] = False
    # The 마 of 마르케스 only looks like a surname, so a name of unusual length is compared as a name.
    sure = candidate.type != "PS" or len(candidate.name) == 3
    if candidate.surname and (sure or is_surname_only(candidate.name)):
        facts["surname"] = candidate.surname
    if candidate.location and candidate.animacy != "human":
        level = PLACES[candidate.location][0] if candidate.location in PLACES else "place"
        facts[level] = candidate.location
        if level in ("area", "province") and candidate.location[-1] == "도":
            facts["area"] = candidate.location[:2]  # 전라도 holds 전라남도, but not 경기도
    if candidate.type == "LC":
        if key in PLACES and PLACES[key][0] == "province":
            facts["province"] = PLACES[key][1]
        elif division := place_parts(key)[1]:
            facts["division"] = division
    if not key.isalpha():
        for number, unit in _NUMBER.findall(key):
            year = len(number) == 4 and number[:2] in ("19", "20")
            facts.setdefault("year" if year else _FACT_OF_UNIT.get(unit, "count"), number)
    return facts


def _kept_apart(document: Document) -> Iterator[list[int]]:
    """Groups of candidates that differ by their syntax."""
    candidates, forms, heads = document.candidates, document.morphemes.forms, document.words.heads
    in_word = {candidate.word: index for index, candidate in enumerate(candidates) if not candidate.bracketed}
    coordinations: dict[int, list[int]] = {}  # by their last conjunct so far
    subjects: dict[int, int] = {}  # by their verb
    outer = None
    for index, candidate in enumerate(candidates):
        role = candidate.role
        if role == "conjunct":
            other = in_word.get(heads[candidate.word], -1)
            if other > index and WORDS["or"].isdisjoint(forms[candidate.last + 1 : candidate.last + 3]):
                members, others = coordinations.pop(index, [index]), coordinations.get(other, [other])
                members, others = sorted((members, others), key=len)
                others += members
                coordinations[other] = others
        elif role == "genitive":  # 바다의 노래
            other = in_word.get(heads[candidate.word], -1)
            if other > index and candidates[other].head not in WORDS["naming"]:
                yield [index, other]
        elif role in SUBJECT_ROLES and candidate.name and heads[candidate.word] >= 0:
            subjects[heads[candidate.word]] = index
        elif role == "object" and candidate.name:  # 가온은 가온모빌리티를 상장한다
            other = subjects.get(heads[candidate.word], index)
            if candidates[other].name != candidate.name:
                yield [index, other]
        if outer and outer.last > candidate.last and outer.head not in WORDS["naming"]:
            yield [index - 1, index]
        outer = candidate
    yield from coordinations.values()
