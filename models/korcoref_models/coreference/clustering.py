"""Turns the probabilities of a document's pairs into links that break no constraint."""

from collections.abc import Iterable
from typing import NamedTuple

from korcoref_core.candidate import Link
from korcoref_core.document import Document
from korcoref_core.partition import Partition
from korcoref_core.sieves import PRECISE_SIEVES
from korcoref_models.coreference.network import ScorerSettings


class Choice(NamedTuple):
    """An anaphor's likeliest antecedents, best first, as candidates' indices."""

    anaphor: int
    antecedents: list[int]
    probabilities: list[float]


def cluster(document: Document, choices: Iterable[Choice], settings: ScorerSettings) -> list[Link]:
    """The precise sieves' links, then for each other anaphor a link to its best possible entity."""
    partition = Partition(document)
    links = [link for link in document.links if link.by in PRECISE_SIEVES]
    for link in links:
        partition.merge(link.anaphor, link.antecedent)
    resolved = {link.anaphor for link in links}
    for anaphor, antecedents, probabilities in choices:
        if anaphor in resolved:
            continue
        entities: dict[int, tuple[float, int]] = {}
        for antecedent, probability in zip(antecedents, probabilities):
            root = partition.find(antecedent)
            if root not in entities:
                entities[root] = probability, antecedent
            elif (
                settings.ranks
            ):  # antecedents compete, so an entity's probability is spread over its mentions
                entities[root] = entities[root][0] + probability, entities[root][1]
        for probability, antecedent in sorted(entities.values(), reverse=True):
            if probability < settings.threshold or partition.find(antecedent) == partition.find(anaphor):
                break
            if partition.can_merge(anaphor, antecedent):
                partition.merge(anaphor, antecedent)
                links.append(Link(anaphor, antecedent, settings.resolver, round(min(probability, 1.0), 3)))
                break
    return links
