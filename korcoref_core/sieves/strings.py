"""Sieves for mentions that are spelt alike."""

from korcoref_core.candidate import Candidate
from korcoref_core.lexicon import PLACES, WORDS
from korcoref_core.names import is_surname_only, place_parts
from korcoref_core.sieves.resolution import Resolution

MIN_TERM_WEIGHT = 6


def exact_name(resolution: Resolution) -> None:
    """The same name again, whatever its title or tags: 한재민 장관 … 한재민."""
    candidates = resolution.candidates
    earlier: dict[str, list[int]] = {}
    for index in resolution.of_kind["name"]:
        candidate = candidates[index]
        key = candidate.name.replace(" ", "")
        if candidate.title and is_surname_only(key):
            continue
        if key in earlier:
            resolution.link_latest(index, earlier[key])
        earlier.setdefault(key, []).append(index)


def place_name(resolution: Resolution) -> None:
    """A place with and without its division, or by another listed name: 광주 … 광주시, 한국 … 대한민국."""
    earlier: dict[str, list[int]] = {}
    for index in resolution.of_kind["name"]:
        candidate = resolution.candidates[index]
        if candidate.key in PLACES and candidate.type != "PS":
            key = PLACES[candidate.key][1]
        elif candidate.type in ("LC", "OG"):
            key = candidate.key
        else:
            continue
        key = place_parts(key)[0]
        if key in earlier and not resolution.resolved[index]:
            resolution.link_latest(index, earlier[key])
        earlier.setdefault(key, []).append(index)


def exact_string(resolution: Resolution) -> None:
    """The same description again, if it is a person or a term of the text: 등대지기 … 등대지기."""
    candidates = resolution.candidates
    repeats: dict[str, list[int]] = {}
    for index in resolution.of_kind["nominal"]:
        candidate = candidates[index]
        if not candidate.generic or (candidate.animacy == "human" and candidate.key not in WORDS["anyone"]):
            repeats.setdefault(candidate.key, []).append(index)
    for indexes in repeats.values():
        if len(indexes) > 1:
            weight = _term_weight(resolution, indexes)
            earlier: list[int] = []
            for index in indexes:
                if weight - _doubt(candidates[index]) >= MIN_TERM_WEIGHT:
                    resolution.link_latest(index, earlier)
                    earlier.append(index)


def _term_weight(resolution: Resolution, indexes: list[int]) -> int:
    """The signs that a repeated noun names one thing: it is alive, a known term, long, frequent, ..."""
    uses = [resolution.candidates[index] for index in indexes]
    first = uses[0]
    glossed = resolution.layout.tag_letters[first.last + 1] == "o"
    topics = sum(use.role == "topic" and not use.modifier for use in uses)
    weight = (
        min(len(first.key), 5)
        + min(len(uses) - 2, 2)
        + (0, 1, 4)[min(topics, 2)]
        + glossed
        + (first.sentence == 0)
    )
    weight += 3 * (first.key in WORDS["term"]) + (first.type == "DT") - first.generic
    weight += 2 * (resolution.layout.letters[first.first] in "PpLl") - 2 * (first.head in WORDS["verbal"])
    return weight + 5 * (first.animacy in ("human", "animal"))


def _doubt(use: Candidate) -> int:
    """A noun that only modifies another, or has its own owner or count, is less often that one thing."""
    if use.role == "compound":
        return 0 if use.type else 2
    return (use.modifier in ("genitive", "quantifier")) + use.bracketed
