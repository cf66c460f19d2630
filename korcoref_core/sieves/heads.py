"""The head-match sieves: mentions with one head noun, under constraints on their modifiers."""

from collections.abc import Callable

from korcoref_core.candidate import Candidate
from korcoref_core.names import is_subsequence
from korcoref_core.sieves.resolution import MAX_TRIES, Resolution

_CONTENT_TAGS = frozenset({"NNG", "NNP", "SL", "SH", "SN", "NR", "VV", "VA", "XR"})
_NOUN_TAGS = frozenset({"NNG", "NNP", "SL", "SH", "SN"})
_MAX_PHRASE_MORPHEMES = 40

Constraint = Callable[[Resolution, Candidate, Candidate], bool]


def _forms(resolution: Resolution, candidate: Candidate, tags: frozenset[str]) -> set[str]:
    """The morphemes with these tags in a mention's whole phrase."""
    morphemes = resolution.document.morphemes
    span = range(max(candidate.extent, candidate.last - _MAX_PHRASE_MORPHEMES), candidate.last + 1)
    return {morphemes.forms[at] for at in span if morphemes.tags[at] in tags}


def _words_included(resolution: Resolution, later: Candidate, earlier: Candidate) -> bool:
    """The later mention adds no noun: 나이지리아 남부 아바 마을 … 아바 마을."""
    if later.kind == earlier.kind == "nominal" and (later.key == earlier.key or len(later.key) < 4):
        return False  # a repeated or short noun is often only the kind
    return earlier.key.endswith(later.key) or (
        earlier.key[0] == later.key[0] and is_subsequence(later.key, earlier.key)
    )


def _modifiers_compatible(resolution: Resolution, later: Candidate, earlier: Candidate) -> bool:
    """The later mention adds no modifier: 날지 못하는 새 … 새, but not 어류 … 눈이 퇴화된 어류."""
    return _forms(resolution, later, _CONTENT_TAGS) <= _forms(resolution, earlier, _CONTENT_TAGS)


def _match_heads(resolution: Resolution, kinds: tuple[str, ...], *constraints: Constraint) -> None:
    candidates = resolution.candidates
    earlier: dict[str, list[int]] = {}
    for index, candidate in enumerate(candidates):
        if candidate.kind not in ("name", "nominal") or candidate.type in ("DT", "TI", "QT", "PS"):
            continue
        if candidate.kind == "nominal" and candidate.role == "compound":
            continue
        others = earlier.setdefault(candidate.head, [])
        if others and candidate.kind in kinds and not resolution.resolved[index] and not candidate.generic:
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
    """Names with the same last word, whose numbers and places agree: 도쿄 야쿠르트 스왈로스 … 스왈로스."""
    _match_heads(resolution, ("name",), lambda _, later, earlier: earlier.kind == "name")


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
