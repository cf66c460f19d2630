"""The steps that apply a dictionary, each to the layer that one stage made."""

from collections.abc import Callable

from korcoref_core.candidate import Candidate, Link
from korcoref_core.dictionary.entries import Dictionary, Entry, key_of
from korcoref_core.dictionary.matching import find_names, retag_names
from korcoref_core.document import Document, NamedEntity
from korcoref_core.lexicon import ANIMACY_OF_TYPE
from korcoref_core.mentions import make_candidate


def blank_ignored(dictionary: Dictionary, document: Document) -> None:
    if dictionary.ignored:
        found = dictionary.ignored.finditer(document.clean.text)
        document.clean = document.clean.edited((*match.span(), " " * len(match[0])) for match in found)


def force_named_entities(dictionary: Dictionary, document: Document) -> None:
    """A listed name replaces those found over it, apart from a longer one such as 한빛 어린이 도서관."""
    words = document.morphemes.words
    found_at = {at: found for found in document.named_entities for at in range(found.first, found.last + 1)}
    names = set(document.named_entities)
    for match in find_names(dictionary, document):
        first, last = match.morphemes(document)
        found = found_at.get(last)
        if found and found.first <= first and found.type in ("OG", "LC") and words[found.last] > words[last]:
            continue
        if ne_type := match.entry.type or (found and found.type):
            names -= {found_at[at] for at in range(first, last + 1) if at in found_at}
            names.add(NamedEntity(first, last, ne_type))
    document.named_entities = sorted(names)


def correct_links(dictionary: Dictionary, document: Document) -> None:
    """Joins the mentions of each entry, then keeps every other link that joins no two that differ."""
    if document.given_spans is None:
        _add_missing_candidates(dictionary, document)
    parents = list(range(len(document.candidates)))

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = parents[parents[index]]
            index = parents[index]
        return index

    links: list[Link] = []
    held: dict[int, set[Entry]] = {}  # by root
    latest: dict[Entry, int] = {}
    for index, candidate in enumerate(document.candidates):
        if entry := _entry_of(dictionary, document, candidate):
            held[index] = {entry}
            if entry.listed:
                candidate.kind, candidate.name = "name", candidate.name or entry.name
                if entry in latest:
                    links.append(Link(index, latest[entry], "dictionary"))
                latest[entry] = index
    proposed, document.links = links + document.links, []
    for link in proposed:
        a, b = root(link.anaphor), root(link.antecedent)
        if a != b and not any(x.differs_from(y) for x in held.get(a, ()) for y in held.get(b, ())):
            parents[a] = b
            held[b] = held.pop(a, set()) | held.get(b, set())
            document.links.append(link)


def _add_missing_candidates(dictionary: Dictionary, document: Document) -> None:
    covered = {
        at
        for candidate in document.candidates
        if candidate.kind == "name" or _entry_of(dictionary, document, candidate)
        for at in range(candidate.first, candidate.last + 1)
    }
    spans = (match.morphemes(document) for match in find_names(dictionary, document))
    if missing := [make_candidate(document, first, last) for first, last in spans if last not in covered]:
        unsorted = document.candidates + missing
        order = sorted(range(len(unsorted)), key=lambda at: (unsorted[at].first, -unsorted[at].last))
        moved = {old: new for new, old in enumerate(order)}
        document.candidates = [unsorted[at] for at in order]
        document.links = [
            link._replace(anaphor=moved[link.anaphor], antecedent=moved[link.antecedent])
            for link in document.links
        ]


def _entry_of(dictionary: Dictionary, document: Document, candidate: Candidate) -> Entry | None:
    """By the mention as written, or by its name without a title."""
    written = document.surface(candidate.first, candidate.last)
    return dictionary.entries.get(key_of(written)) or dictionary.entries.get(key_of(candidate.name))


def force_entities(dictionary: Dictionary, document: Document) -> None:
    entry_at = {
        document.span(candidate.first, candidate.last): entry
        for candidate in document.candidates
        if (entry := _entry_of(dictionary, document, candidate)) and entry.listed
    }
    for entity in document.entities:
        spans = ((mention.start, mention.end) for mention in entity.mentions)
        if entry := next(filter(None, map(entry_at.get, spans)), None):
            entity.name, entity.full_name = entry.name, True
            if entry.type:
                entity.type, entity.animacy = entry.type, ANIMACY_OF_TYPE.get(entry.type)
            if entry.forces_kb:
                entity.kb_id, entity.kb_title = entry.kb_id, entry.kb_title


# By the layer that each corrects. Each runs once the last stage that writes that layer has.
CORRECTIONS: dict[str, Callable[[Dictionary, Document], None]] = {
    "text": blank_ignored,
    "morphemes": retag_names,
    "names": force_named_entities,
    "links": correct_links,
    "entities": force_entities,
}
