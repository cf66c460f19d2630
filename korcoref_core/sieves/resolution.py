"""The state that the sieves share while they resolve one document."""

from bisect import bisect
from collections.abc import Iterable
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from korcoref_core.candidate import KINDS, NUMERIC_TYPES, Link
from korcoref_core.document import Document
from korcoref_core.mentions import layout_of
from korcoref_core.partition import Partition

MAX_TRIES = 8  # antecedents tried for one mention, which keeps every sieve linear
_MAX_ASIDE_MORPHEMES = 60
_first = attrgetter("first")


class Aside(NamedTuple):
    owner: int  # the mention before the brackets
    opener: int
    closer: int
    inside: range  # of mentions


class Resolution:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.layout = layout_of(document)
        self.candidates = document.candidates
        self.partition = Partition(document)
        self.links: list[Link] = []
        self.sieve, self.score = "", 1.0
        self.resolved = [False] * len(self.candidates)  # whether a candidate has an antecedent
        self.of_kind: dict[str, list[int]] = {kind: [] for kind in KINDS}
        for index, candidate in enumerate(self.candidates):
            self.of_kind[candidate.kind].append(index)

    @cached_property
    def asides(self) -> list[Aside]:
        """The round brackets that follow a mention."""
        candidates, letters = self.candidates, self.layout.tag_letters
        closers, forms = self.layout.brackets.closers, self.document.morphemes.forms
        found = []
        for index, owner in enumerate(candidates):
            opener = owner.last + 1
            if letters[opener] not in "oO" or owner.kind == "pronoun" or owner.type in NUMERIC_TYPES:
                continue
            opener += opener not in closers  # past the closing mark of a title
            closer = closers.get(opener, -1)
            if 0 < closer - opener < _MAX_ASIDE_MORPHEMES and forms[opener] in "(（":
                start, stop = (bisect(candidates, at, index, key=_first) for at in (opener, closer))
                found.append(Aside(index, opener, closer, range(start, stop)))
        return found

    def form_after(self, index: int) -> str:
        after = self.candidates[index].last + 1
        return "".join(self.document.morphemes.forms[after : after + 1])

    def same(self, i: int, j: int) -> bool:
        return self.partition.find(i) == self.partition.find(j)

    def link(self, anaphor: int, antecedent: int, *, renaming: bool = False) -> bool:
        """Makes the two one entity, unless that is impossible. Returns whether they now are."""
        partition = self.partition
        if self.same(anaphor, antecedent):
            return anaphor != antecedent
        if not partition.can_merge(anaphor, antecedent, renaming=renaming):
            return False
        partition.merge(anaphor, antecedent)
        self.resolved[max(anaphor, antecedent)] = True
        self.links.append(Link(max(anaphor, antecedent), min(anaphor, antecedent), self.sieve, self.score))
        return True

    def link_first(self, anaphor: int, antecedents: Iterable[int], *, renaming: bool = False) -> bool:
        """Links to the first of the antecedents that is possible."""
        return any(self.link(anaphor, antecedent, renaming=renaming) for antecedent in antecedents)

    def link_latest(self, anaphor: int, earlier: list[int]) -> bool:
        """Links to the last of the earlier candidates that is possible."""
        return self.link_first(anaphor, earlier[: -MAX_TRIES - 1 : -1])

    def unresolved(self, *kinds: str) -> list[int]:
        resolved = self.resolved
        return sorted([index for kind in kinds for index in self.of_kind[kind] if not resolved[index]])
