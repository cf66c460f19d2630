"""Sieves for mentions that are spelt alike."""

from korcoref_core.lexicon import PLACES, WORDS
from korcoref_core.names import is_surname_only, place_parts
from korcoref_core.sieves.resolution import Resolution


def exact_name(resolution: Resolution) -> None:
    """The same name again, whatever its title or tags: 한도윤 장관 … 한도윤."""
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
    """The same description again, unless it is an everyday noun: 위성 방송 … 위성 방송."""
    earlier: dict[str, list[int]] = {}
    for index in resolution.of_kind["nominal"]:
        candidate = resolution.candidates[index]
        if candidate.generic and candidate.animacy != "human" or candidate.modifier == "quantifier":
            continue
        if candidate.role == "compound" or candidate.key in WORDS["anyone"]:
            continue
        if candidate.key in earlier:
            resolution.link_latest(index, earlier[candidate.key])
        earlier.setdefault(candidate.key, []).append(index)
