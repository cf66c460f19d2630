"""Pairs predicted mentions with gold ones."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable

from korcoref_core.errors import UsageError
from korcoref_core.labelled.document import Span

MATCHES = ("head", "exact")

_SPACE = re.compile(r"\s")


def align(
    text: str, predicted: Iterable[Span], gold: Iterable[Span], match: str = "head"
) -> dict[Span, Span]:
    """The gold span of each predicted span that has one.

    At head match, a predicted span pairs with a gold span that it overlaps when it ends inside that span's
    last eojeol, a trailing bracket aside: one to one, the largest overlap first, then the closest fit.
    """
    if match not in MATCHES:
        raise UsageError(f"match must be one of {', '.join(MATCHES)}, not {match!r}")
    if match == "exact":
        return {span: span for span in set(predicted) & set(gold)}

    spaces = [space.start() for space in _SPACE.finditer(text)]
    by_eojeol = defaultdict(list)
    for span in set(gold):
        end = head_end(text, span)
        # Particles belong to the eojeol, but what stands in the gold span's bracket does not.
        by_eojeol[bisect_left(spaces, end)].append((span, end if end < span[1] else len(text)))
    pairs = []
    for span in set(predicted):
        end = head_end(text, span)
        for other, limit in by_eojeol.get(bisect_left(spaces, end), ()):
            overlap = min(span[1], other[1]) - max(span[0], other[0])
            if overlap > 0 and other[0] < end <= limit:
                pairs.append((-overlap, abs(span[0] - other[0]) + abs(span[1] - other[1]), span, other))
    aligned: dict[Span, Span] = {}
    taken = set()
    for _, _, span, other in sorted(pairs):
        if span not in aligned and other not in taken:
            aligned[span] = other
            taken.add(other)
    return aligned


def head_end(text: str, span: Span) -> int:
    """Where a span ends without its trailing brackets: 한국은행(Bank of Korea) ends after 행."""
    start, end = span
    depth = 0
    for at in range(end - 1, start - 1, -1):
        if text[at] in ")）]":
            depth += 1
        elif depth and text[at] in "(（[":
            depth -= 1
        elif not depth and not text[at].isspace():
            return at + 1
    return end
