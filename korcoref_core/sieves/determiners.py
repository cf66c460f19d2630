"""Sieves for determiner phrases: 이 회사, 이번 축제, 해당 법률."""

from korcoref_core.candidate import Candidate
from korcoref_core.lexicon import NOUNS, ORGANIZATION_CLASSES, PLACE_CLASSES, TYPE_OF_CLASS, WORDS
from korcoref_core.sieves.resolution import MAX_TRIES, Resolution
from korcoref_core.sieves.salience import link_best, looking_back, salience

# These point at the document's own subject, however far back it was named.
_DOCUMENT_WIDE = frozenset({"이번", "금번", "본", "동"})
_HEAD_SENTENCES = 8
_CLASS_SENTENCES = 4
_SAME_CLASS = 60
_LIKELY_CLASS = 0
_UNCLASSED_NAME = -50
_ALSO_CALLED = {
    "agency": ORGANIZATION_CLASSES,
    "organization": ORGANIZATION_CLASSES,
    "region": PLACE_CLASSES,
    "project": frozenset({"document", "event"}),
    "document": frozenset({"project"}),
    "product": frozenset({"vehicle", "food", "work"}),
}


def determiner_head(resolution: Resolution) -> None:
    """A determiner phrase, and an earlier mention that ends in its noun: 물빛등불축제 … 이번 축제."""
    candidates = resolution.candidates
    wanted = {candidates[index].head for index in resolution.of_kind["determiner"]}
    sizes = sorted({len(head) for head in wanted})
    earlier: dict[str, list[int]] = {}
    for index, candidate in enumerate(candidates if wanted else ()):
        if candidate.kind == "determiner" and not resolution.resolved[index]:
            wide = candidate.determiner in _DOCUMENT_WIDE
            scored = [
                (_head_score(resolution, index, other), other)
                for other in earlier.get(candidate.head, [])[-MAX_TRIES:]
                if (wide or candidate.sentence - candidates[other].sentence <= _HEAD_SENTENCES)
                and candidates[other].last < candidate.first
                and _fits_head(resolution, index, other)
            ]
            link_best(resolution, index, scored)
        if candidate.kind != "pronoun":
            head = candidate.head
            for size in sizes:
                if size <= len(head) and head[-size:] in wanted and (size > 1 or _ends_in_noun(candidate)):
                    earlier.setdefault(head[-size:], []).append(index)


def _ends_in_noun(candidate: Candidate) -> bool:
    """Whether a last syllable is a noun of its own: the 법 of 산림법, but not of 방법."""
    head = candidate.head
    return len(head) == 1 or (len(head) > 2 and NOUNS.get(head[-1], "-") == candidate.semantic_class)


def _fits_head(resolution: Resolution, index: int, other: int) -> bool:
    later, earlier = resolution.candidates[index], resolution.candidates[other]
    if (later.number == "plural") != (earlier.number == "plural") or (
        earlier.role == "compound" and earlier.generic
    ):
        return False
    if (
        later.determiner in _DOCUMENT_WIDE
        or later.semantic_class not in TYPE_OF_CLASS
        or earlier.kind == "name"
    ):
        return True
    # After a new company's name, 이 회사 no longer continues the last 이 회사.
    return not any(
        between > other and _class_score(later, resolution.candidates[between]) is not None
        for between in looking_back(resolution, index, _CLASS_SENTENCES)
        if resolution.candidates[between].role in ("topic", "subject")
    )


def _head_score(resolution: Resolution, index: int, other: int) -> float:
    later, earlier = resolution.candidates[index], resolution.candidates[other]
    return salience(resolution, index, other) + 50 * earlier.key.endswith(later.key)


def determiner_class(resolution: Resolution) -> None:
    """A determiner phrase, and an earlier mention of its semantic class: 라온결바이오 … 이 회사."""
    candidates = resolution.candidates
    for index in resolution.of_kind["determiner"]:
        candidate = candidates[index]
        if candidate.key != candidate.head or candidate.head not in WORDS["class_noun"]:
            continue
        if resolution.partition.fact(index, "named") or (
            resolution.resolved[index] and candidate.animacy == "human"
        ):
            continue
        wide = candidate.determiner in _DOCUMENT_WIDE
        scored = [
            (salience(resolution, index, other) + fit, other)
            for other in looking_back(
                resolution, index, 20 if wide else _CLASS_SENTENCES, 200 if wide else 80
            )
            if (fit := _class_score(candidate, candidates[other])) is not None
        ]
        link_best(resolution, index, scored)


def _class_score(phrase: Candidate, earlier: Candidate) -> int | None:
    """How well an earlier mention suits a class noun; None if it does not."""
    wanted, found = phrase.semantic_class, earlier.semantic_class
    if phrase.animacy == "human":
        return (
            _LIKELY_CLASS
            if earlier.animacy == "human" and earlier.person == 3 and earlier.kind != "pronoun"
            else None
        )
    if earlier.kind != "name":
        specific = (
            earlier.kind == "determiner" or not earlier.generic or wanted in ("animal", "plant", "disease")
        )
        return _UNCLASSED_NAME if found == wanted and specific and wanted not in TYPE_OF_CLASS else None
    if found == wanted:
        return _SAME_CLASS
    if found in _ALSO_CALLED.get(wanted, ()) and found != "country":
        return _LIKELY_CLASS
    if found or earlier.type == "PS":
        return None
    if earlier.type is None:
        return _UNCLASSED_NAME
    return _LIKELY_CLASS if earlier.type == TYPE_OF_CLASS.get(wanted) else None
