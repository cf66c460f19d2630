"""The head-match sieves: mentions with one head noun, under constraints on their modifiers."""

from collections.abc import Callable

from korcoref_core.candidate import NUMERIC_TYPES, Candidate
from korcoref_core.lexicon import NOUNS, PLACES
from korcoref_core.names import is_subsequence
from korcoref_core.sieves.resolution import MAX_TRIES, Resolution

_CONTENT_TAGS = frozenset({"NNG", "NNP", "SL", "SH", "SN", "NR", "VV", "VA", "XR"})
_NO_HEAD_MATCH = (*NUMERIC_TYPES, "PS")
_MAX_PHRASE_MORPHEMES = 40
_MAX_NAME_WORDS = 5

Constraint = Callable[[Resolution, Candidate, Candidate], bool]


def _content(resolution: Resolution, candidate: Candidate) -> set[str]:
    """The content morphemes of a mention's whole phrase."""
    morphemes = resolution.document.morphemes
    span = range(max(candidate.extent, candidate.last - _MAX_PHRASE_MORPHEMES), candidate.last + 1)
    return {morphemes.forms[at] for at in span if morphemes.tags[at] in _CONTENT_TAGS}


def _words_included(resolution: Resolution, later: Candidate, earlier: Candidate) -> bool:
    """The later mention adds no noun: 북쪽 해안 방파제 … 해안 방파제."""
    if later.key in NOUNS or later.key in PLACES:  # 정부 is any government, and 독일 is not 통일 독일
        return False
    if later.kind == earlier.kind == "nominal" and (later.key == earlier.key or len(later.key) < 4):
        return False  # a repeated or short noun is often only the kind
    return earlier.key.endswith(later.key) or (
        earlier.key[0] == later.key[0] and is_subsequence(later.key, earlier.key)
    )


def _modifiers_compatible(resolution: Resolution, later: Candidate, earlier: Candidate) -> bool:
    """The later mention adds no modifier: 낡은 방파제 … 방파제, but not 방파제 … 낡은 방파제."""
    return _content(resolution, later) <= _content(resolution, earlier)


def _match_heads(resolution: Resolution, kinds: tuple[str, ...], *constraints: Constraint) -> None:
    candidates = resolution.candidates
    earlier: dict[str, list[int]] = {}
    for index, candidate in enumerate(candidates):
        if candidate.kind not in kinds or candidate.type in _NO_HEAD_MATCH:
            continue
        if candidate.kind == "nominal" and candidate.role == "compound":
            continue
        others = earlier.setdefault(candidate.head, [])
        if others and not resolution.resolved[index] and not candidate.generic:
            fitting = (
                other
                for other in others[: -MAX_TRIES - 1 : -1]
                if candidates[other].number == candidate.number
                or None in (candidates[other].number, candidate.number)
                if all(constraint(resolution, candidate, candidates[other]) for constraint in constraints)
            )
            resolution.link_first(index, fitting)
        others.append(index)


def strict_head_a(resolution: Resolution) -> None:
    """The same head, with no new noun and no new modifier."""
    _match_heads(resolution, ("name", "nominal"), _words_included, _modifiers_compatible)


def strict_head_b(resolution: Resolution) -> None:
    """The same head, with no new noun."""
    _match_heads(resolution, ("name", "nominal"), _words_included)


def strict_head_c(resolution: Resolution) -> None:
    """The same head, with no new modifier outside the compound."""
    _match_heads(resolution, ("name", "nominal"), _outer_modifiers_compatible)


def _outer_modifiers_compatible(resolution: Resolution, later: Candidate, earlier: Candidate) -> bool:
    return later.extent == later.first or _modifiers_compatible(resolution, later, earlier)


def proper_head(resolution: Resolution) -> None:
    """Names with the same last word, whose numbers and places agree: 가람 블루 웨일스 … 웨일스."""
    _match_heads(resolution, ("name",), _both_proper)


def _both_proper(resolution: Resolution, later: Candidate, earlier: Candidate) -> bool:
    return len(earlier.name.split()) <= _MAX_NAME_WORDS and earlier.key not in NOUNS


def relaxed_head(resolution: Resolution) -> None:
    """A company's name without its trade: 누리온 모터스 … 누리온."""
    candidates = resolution.candidates
    holders: dict[str, list[int]] = {}
    for index in resolution.of_kind["name"]:
        candidate = candidates[index]
        if candidate.type != "OG":
            continue
        if not resolution.resolved[index]:
            resolution.link_latest(index, holders.get(candidate.key, []))
        if candidate.semantic_class in ("company", "team") and candidate.key != candidate.head:
            holders.setdefault(candidate.key.removesuffix(candidate.head), []).append(index)
