"""Sieves for determiner phrases: 이 회사, 이번 축제, 해당 법률."""

from korcoref_core.candidate import SUBJECT_ROLES, Candidate
from korcoref_core.lexicon import NOUNS, ORGANIZATION_CLASSES, PLACE_CLASSES, TYPE_OF_CLASS, WORDS
from korcoref_core.names import has_hangul
from korcoref_core.sieves.resolution import MAX_TRIES, Resolution
from korcoref_core.sieves.salience import link_best, looking_back, salience

# These point at the document's own subject, however far back it was named.
_DOCUMENT_WIDE = frozenset({"이번", "금번", "본", "동"})
_HEAD_SENTENCES = 8
_CLASS_SENTENCES = 4
_SAME_CLASS = 60
_LIKELY_CLASS = 0
_UNCLASSED_NAME = -50
_UNKNOWN_WORD = -120
_NEW_SUBJECT = 160
_ALSO_CALLED = {
    "agency": ORGANIZATION_CLASSES,
    "organization": ORGANIZATION_CLASSES,
    "region": PLACE_CLASSES,
    "project": frozenset({"document", "event"}),
    "document": frozenset({"project"}),
    "product": frozenset({"vehicle", "food", "work"}),
}


def determiner_head(resolution: Resolution) -> None:
    """A determiner phrase, and an earlier mention that ends in its noun: 별빛풍등축제 … 이번 축제."""
    candidates = resolution.candidates
    wanted = {candidates[index].head for index in resolution.of_kind["determiner"]}
    sizes = sorted({len(head) for head in wanted})
    earlier: dict[str, list[int]] = {}
    for index, candidate in enumerate(candidates if wanted else ()):
        if candidate.kind == "determiner" and not resolution.resolved[index] and _points_back(candidate):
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


def _points_back(phrase: Candidate) -> bool:
    """Leaves the 그 of 그 혜택, which means "its", and the first words of a longer phrase."""
    if phrase.semantic_class:
        return phrase.role != "compound" or _is_class_noun(phrase)
    return phrase.role != "compound" and not (phrase.determiner == "그" and phrase.generic)


def _ends_in_noun(candidate: Candidate) -> bool:
    """Whether a last syllable is a noun of its own: the 법 of 산림법, but not of 방법."""
    head = candidate.head
    return len(head) == 1 or (len(head) > 2 and NOUNS.get(head[-1], "-") == candidate.semantic_class)


def _fits_head(resolution: Resolution, index: int, other: int) -> bool:
    later, earlier = resolution.candidates[index], resolution.candidates[other]
    if (later.number == "plural") != (earlier.number == "plural"):
        return False
    if earlier.role == "compound" and earlier.generic:
        return False
    if earlier.semantic_class == "work" and later.semantic_class in TYPE_OF_CLASS:  # a title's last word
        return False
    if earlier.kind == "name" or not _is_class_noun(later) or later.animacy == "human":
        return True
    # A name of the class comes before a bare noun, and a new subject ends the last 이 회사.
    bare = earlier.kind == "nominal" and (earlier.generic or earlier.role in ("predicate", "compound"))
    return not any(
        bare or (rival > other and later.determiner not in _DOCUMENT_WIDE)
        for rival in looking_back(resolution, index, _CLASS_SENTENCES)
        if _is_rival(later, resolution.candidates[rival]) and not resolution.same(rival, other)
    )


def _is_rival(phrase: Candidate, name: Candidate) -> bool:
    fit = _class_score(phrase, name) if name.kind == "name" or not name.semantic_class else None
    return fit == _SAME_CLASS or (fit is not None and name.role in SUBJECT_ROLES)


def _is_class_noun(phrase: Candidate) -> bool:
    listed = phrase.head in WORDS["class_noun"] or NOUNS.get(phrase.head) in ORGANIZATION_CLASSES
    return listed and phrase.key == phrase.head


def _head_score(resolution: Resolution, index: int, other: int) -> float:
    later, earlier = resolution.candidates[index], resolution.candidates[other]
    return (
        salience(resolution, index, other)
        + 50 * earlier.key.endswith(later.key)
        + _new_subject(later, earlier)
    )


def determiner_class(resolution: Resolution) -> None:
    """A determiner phrase, and an earlier mention of its semantic class: 새론바이오 … 이 회사."""
    candidates = resolution.candidates
    for index in resolution.unresolved("determiner"):
        phrase = candidates[index]
        if _is_class_noun(phrase) and (phrase.animacy != "human" or phrase.quotation < 0):  # not “이 사람아!”
            reach = (20, 200) if phrase.determiner in _DOCUMENT_WIDE else (_CLASS_SENTENCES, 80)
            scored = [
                (salience(resolution, index, other) + fit + _new_subject(phrase, candidates[other]), other)
                for other in looking_back(resolution, index, *reach)
                if (fit := _class_score(phrase, candidates[other])) is not None
            ]
            link_best(resolution, index, scored)


def _new_subject(phrase: Candidate, earlier: Candidate) -> int:
    """In news, 이 회사 is the subject of the last sentence, however little else is known of it."""
    fresh = earlier.role in SUBJECT_ROLES and phrase.sentence - earlier.sentence == 1
    return _NEW_SUBJECT if fresh and phrase.semantic_class in ORGANIZATION_CLASSES else 0


def _class_score(phrase: Candidate, earlier: Candidate) -> int | None:
    """How well an earlier mention suits a class noun; None if it does not."""
    if phrase.animacy == "human":
        return _LIKELY_CLASS if earlier.type == "PS" else None
    if earlier.kind == "name":
        return _name_score(phrase.semantic_class, earlier)
    same_class = earlier.semantic_class == phrase.semantic_class
    broad = phrase.head in WORDS["broad_noun"]
    if earlier.kind == "determiner":
        either_broad = broad or earlier.head in WORDS["broad_noun"]
        return _LIKELY_CLASS if same_class and either_broad and _is_class_noun(earlier) else None
    if (
        earlier.generic
        or earlier.type
        or earlier.role in ("compound", "predicate")
        or earlier.number == "plural"
    ):
        return None
    if not earlier.semantic_class and phrase.semantic_class == "company":  # a name read as a noun: 온새미가
        one_word = earlier.first == earlier.head_first and len(earlier.key) > 2
        return _UNKNOWN_WORD if one_word and earlier.role in SUBJECT_ROLES else None
    event = phrase.semantic_class == "event" and earlier.head not in WORDS["verbal"]
    return _UNCLASSED_NAME if same_class and (broad or event) else None


def _name_score(wanted: str, name: Candidate) -> int | None:
    found = name.semantic_class
    if found == wanted:
        return _SAME_CLASS
    if found in _ALSO_CALLED.get(wanted, ()) and found != "country":
        return _LIKELY_CLASS
    if not found and name.type is None:
        return _UNCLASSED_NAME if has_hangul(name.key) or name.role != "compound" else None
    if not found and name.type == TYPE_OF_CLASS.get(wanted):
        return _LIKELY_CLASS
    mistyped = not found or (name.type == "PS" and not name.title)  # as the encoder does to rare names
    return _UNKNOWN_WORD if mistyped and wanted == "company" and name.role in SUBJECT_ROLES else None
