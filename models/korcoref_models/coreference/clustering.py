"""Turns the probabilities of a document's pairs into links that break no constraint."""

from dataclasses import replace
from typing import NamedTuple

from korcoref_core.candidate import Candidate, Link
from korcoref_core.document import Document
from korcoref_core.names import is_subsequence
from korcoref_core.partition import Partition
from korcoref_core.sieves import PRECISE_SIEVES
from korcoref_models.coreference.corrections import Correction, corrected
from korcoref_models.coreference.network import ScorerSettings

_NOUNS = ("name", "nominal")
_ABOUT = ("대하", "관하", "의하", "비하")


class Choice(NamedTuple):
    """An anaphor's likeliest antecedents, best first, as candidates' indices."""

    anaphor: int
    antecedents: list[int]
    probabilities: list[float]


class Ranking(NamedTuple):
    choices: list[Choice]  # in text order
    corrections: list[Correction]


def _without(links: list[Link], dropped: set[int]) -> list[Link]:
    """The links that remain when some candidates go, with every entity still in one piece."""
    stand_in: dict[int, int] = {}
    kept = []
    for link in sorted(links):
        ends = []
        for index in link[:2]:
            while index in stand_in:
                index = stand_in[index]
            ends.append(index)
        anaphor, antecedent = max(ends), min(ends)
        if anaphor in dropped:
            stand_in[anaphor] = antecedent
        elif antecedent in dropped:
            stand_in[antecedent] = anaphor
        else:
            kept.append(link._replace(anaphor=anaphor, antecedent=antecedent))
    return kept


def _only_rhyme(a: Candidate, b: Candidate) -> bool:
    """Two things or groups that end alike, where neither is short for the other: 수입품 and 수출품."""
    if (a.animacy == "human" and a.number != "plural") or a.kind not in _NOUNS or b.kind not in _NOUNS:
        return False
    return a.key[-1:] == b.key[-1:] and not is_subsequence(*sorted((a.key, b.key), key=len))


def _points_at_clause(document: Document, anaphor: Candidate) -> bool:
    """그에 따라 and 그에 앞서. A person takes 에게, except in 그에 대한 and the like."""
    if anaphor.key != "그":
        return False
    after = document.morphemes.forms[anaphor.last + 1 : anaphor.last + 3]
    return after[:1] == ["에"] and after[-1] not in _ABOUT


def cluster(
    document: Document, ranking: Ranking, settings: ScorerSettings
) -> tuple[list[Candidate], list[Link]]:
    """The corrected candidates, and the precise sieves' links with one more for each other anaphor."""
    candidates = list(document.candidates)
    for correction in ranking.corrections:
        candidates[correction.candidate] = corrected(candidates[correction.candidate], correction)
    dropped = {correction.candidate for correction in ranking.corrections if correction.dropped}
    partition = Partition(replace(document, candidates=candidates))
    links = _without([link for link in document.links if link.by in PRECISE_SIEVES], dropped)
    for link in links:
        partition.merge(link.anaphor, link.antecedent)
    resolved = dropped | {link.anaphor for link in links}
    for anaphor, antecedents, probabilities in ranking.choices:
        if anaphor in resolved or _points_at_clause(document, candidates[anaphor]):
            continue
        entities: dict[int, tuple[float, int]] = {}
        for antecedent, probability in zip(antecedents, probabilities):
            if antecedent in dropped or _only_rhyme(candidates[anaphor], candidates[antecedent]):
                continue
            root = partition.find(antecedent)
            if root not in entities:
                entities[root] = probability, antecedent
            elif settings.ranks:  # an entity's probability is spread over its mentions
                entities[root] = entities[root][0] + probability, entities[root][1]
        for probability, antecedent in sorted(entities.values(), reverse=True):
            if probability < settings.threshold or partition.find(antecedent) == partition.find(anaphor):
                break
            if partition.can_merge(anaphor, antecedent):
                partition.merge(anaphor, antecedent)
                score = round(min(probability, 1.0) ** settings.calibration, 3)
                links.append(Link(anaphor, antecedent, settings.resolver, score))
                break
    return candidates, links
