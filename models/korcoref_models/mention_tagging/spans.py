"""Spans of morphemes, (first, last): their order, and which of them are outermost."""

from collections.abc import Iterable

from korcoref_core.candidate import Candidate

Span = tuple[int, int]


def in_order(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: (candidate.first, -candidate.last))


def outermost(spans: Iterable[Span]) -> list[Span]:
    """The spans that lie in no other, in order. Of two that cross, the earlier stays."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not kept or span[0] > kept[-1][1]:
            kept.append(span)
    return kept
