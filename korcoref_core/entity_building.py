"""Post-processing: turns candidates and links, whoever made them, into the entities that users get."""

from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

from korcoref_core.candidate import Candidate, Link
from korcoref_core.document import Document
from korcoref_core.entities import Entity, Mention
from korcoref_core.lexicon import NOUNS, TYPE_OF_CLASS, WORDS
from korcoref_core.names import has_hangul, is_surname_only

T = TypeVar("T")

_ROLE_WEIGHTS = {"topic": 2.0, "subject": 1.5, "compound": 0.5}
_FIRST_SENTENCE_WEIGHT = 2.0
_NAMING_ORDER = {"name": 0, "nominal": 1, "determiner": 2, "pronoun": 3, "interrogative": 4}


def build_entities(document: Document, singletons: str = "named") -> None:
    """Fills `entities`. `singletons` says which lone mentions stay: named, none or all."""
    candidates = document.candidates
    clusters, link_of = _clusters(len(candidates), document.links)
    for index, candidate in enumerate(candidates):
        if index not in link_of and (
            singletons == "all" or (singletons == "named" and candidate.kind == "name")
        ):
            clusters.append([index])
    clusters.sort()

    entities: list[Entity] = []
    for cluster in clusters:
        members = [candidates[index] for index in cluster]
        mentions = [_mention(document, members[0], None)]
        mentions += [_mention(document, candidates[index], link_of[index]) for index in cluster[1:]]
        entities.append(_entity(document, len(entities), members, mentions))
    most = max((entity.salience for entity in entities), default=1.0)
    for entity in entities:
        entity.salience = round(entity.salience / most, 4)
    document.entities = entities


def _clusters(size: int, links: list[Link]) -> tuple[list[list[int]], dict[int, Link]]:
    """The linked candidates' groups, in text order, and the link that brought each candidate in."""
    neighbours: dict[int, list[int]] = {}
    link_of: dict[int, Link] = {}
    for link in links:
        neighbours.setdefault(link.anaphor, []).append(link.antecedent)
        neighbours.setdefault(link.antecedent, []).append(link.anaphor)
        link_of.setdefault(link.anaphor, link)
    for link in links:
        link_of.setdefault(link.antecedent, link)
    clusters = []
    while neighbours:
        start, waiting = neighbours.popitem()
        cluster = [start]
        while waiting:
            index = waiting.pop()
            if index in neighbours:
                cluster.append(index)
                waiting += neighbours.pop(index)
        clusters.append(sorted(cluster))
    return clusters, link_of


def _mention(document: Document, candidate: Candidate, link: Link | None) -> Mention:
    start, end = document.span(candidate.first, candidate.last)
    if candidate.particle:
        morphemes = document.morphemes
        end = document.clean.original_span(
            morphemes.starts[candidate.first], morphemes.ends[candidate.last] - 1
        )[1]
    head_start = start
    if candidate.head_first > candidate.first:
        head_start = document.span(candidate.head_first, candidate.last)[0]
    by, score = (link.by, link.score) if link else (None, None)
    return Mention(
        start, end, head_start, end, document.text[start:end], candidate.kind, candidate.sentence, by, score
    )


def _entity(document: Document, entity_id: int, members: list[Candidate], mentions: list[Mention]) -> Entity:
    best = min(members, key=_naming_rank) if len(members) > 1 else members[0]
    partial = bool(best.surname) and (best.type != "PS" or is_surname_only(best.name))
    courtesy = best.title in WORDS["courtesy"]
    name = best.name if best.name and not (partial and courtesy) else _written(document, best)
    salience = sum(_ROLE_WEIGHTS.get(member.role, 1.0) for member in members)
    if members[0].sentence == 0:
        salience += _FIRST_SENTENCE_WEIGHT
    full_name = best.kind == "name" and not partial and len(best.key) > 1 and best.key not in NOUNS
    if best.type == "PS" and len(best.name) < 3 and courtesy:  # a given name: 은우 오빠
        full_name = False
    if len(members) == 1:
        title = None if courtesy else best.title or None
        return Entity(entity_id, name, mentions, title, best.type, best.number, best.gender, best.person,
                      best.animacy, salience, full_name)  # fmt: skip

    named = [member for member in members if member.kind == best.kind]
    titles = (member.title for member in members if member.title not in WORDS["courtesy"])
    ne_type = _commonest(member.type for member in named)
    animacy = _commonest(member.animacy for member in members)
    if best.name and best.semantic_class in TYPE_OF_CLASS:  # its ending outvotes a mistyped 산기원
        ne_type, animacy = best.type, best.animacy
    elif best.name and animacy == "human":
        ne_type = "PS"
    return Entity(
        entity_id, name, mentions, next(filter(None, titles), None), ne_type,
        _commonest(member.number for member in members), _commonest(member.gender for member in members),
        best.person, animacy, salience, full_name,
    )  # fmt: skip


def _written(document: Document, candidate: Candidate) -> str:
    text = document.surface(candidate.first, candidate.last)
    return " ".join(text[: len(text) - candidate.particle].split())


def _naming_rank(candidate: Candidate) -> tuple[int, bool, int]:
    """Names first, Korean spellings before others, then the longest."""
    return _NAMING_ORDER[candidate.kind], not has_hangul(candidate.key), -len(candidate.name)


def _commonest(values: Iterable[T | None]) -> T | None:
    known = [value for value in values if value is not None]
    if not known or known.count(known[0]) * 2 >= len(known):
        return known[0] if known else None
    return Counter(known).most_common(1)[0][0]
