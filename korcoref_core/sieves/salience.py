"""How prominent an earlier mention is when a pronoun or a determiner phrase looks back."""

from collections.abc import Iterator
from math import log2

from korcoref_core.sieves.resolution import Resolution

# The thesis gives subjects 100 and objects 50. The other weights were tuned on the development sets.
ROLE_WEIGHTS = {"topic": 160, "subject": 100, "object": 50, "dative": 50, "genitive": 40, "predicate": 40,
                "adverbial": 30, "conjunct": 30, "vocative": 30, "other": 30, "compound": 0}  # fmt: skip
PER_SENTENCE = 15
PER_MENTION = 0.3
PER_DOUBLING = 40  # of the entity's mentions
NAME = 30
ASIDE = 80  # in brackets, or across the edge of a quotation
OWNER = 300
SAME_CLAUSE = 200


def salience(resolution: Resolution, anaphor: int, antecedent: int) -> float:
    later, earlier = resolution.candidates[anaphor], resolution.candidates[antecedent]
    score = (
        ROLE_WEIGHTS[earlier.role]
        - PER_SENTENCE * (later.sentence - earlier.sentence)
        - PER_MENTION * (anaphor - antecedent)
        + PER_DOUBLING * log2(resolution.partition.size(antecedent))
    )
    if earlier.kind == "name":
        score += NAME
    if earlier.bracketed or earlier.quotation not in (later.quotation, -1):
        score -= ASIDE
    if later.role == "genitive" and later.first == earlier.last + 2 and earlier.role == "conjunct":
        score += OWNER  # 철수와 그의 형
    elif earlier.sentence == later.sentence:
        heads = resolution.document.words.heads
        if heads[earlier.word] == heads[later.word] or later.role == "topic":  # 철수가 그를 불렀다
            score -= SAME_CLAUSE
    return score


def looking_back(resolution: Resolution, anaphor: int, sentences: int, limit: int = 80) -> Iterator[int]:
    """The mentions that end before this one, nearest first."""
    candidates = resolution.candidates
    later = candidates[anaphor]
    for index in range(anaphor - 1, max(anaphor - limit, -1), -1):
        if candidates[index].sentence < later.sentence - sentences:
            return
        if candidates[index].last < later.first:
            yield index


def link_best(resolution: Resolution, anaphor: int, scored: list[tuple[float, int]]) -> bool:
    return resolution.link_first(anaphor, (index for _, index in sorted(scored, reverse=True)))
