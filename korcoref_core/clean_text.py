"""An edited copy of a text that remembers where each character came from."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

Edit = tuple[int, int, str]  # start, end, replacement


@dataclass(frozen=True, slots=True)
class CleanText:
    text: str = ""
    # The original span of each character. None while no edit has moved anything.
    _starts: Sequence[int] | None = None
    _ends: Sequence[int] | None = None

    def edited(self, edits: Iterable[Edit]) -> "CleanText":
        """Applies sorted edits that do not overlap."""
        edits = list(edits)
        pieces, done = [], 0
        for start, end, replacement in edits:
            pieces += [self.text[done:start], replacement]
            done = end
        text = "".join(pieces) + self.text[done:]
        if all(end - start == len(replacement) for start, end, replacement in edits):
            return CleanText(text, self._starts, self._ends)

        old_starts = self._starts or range(len(self.text))
        old_ends = self._ends or range(1, len(self.text) + 1)
        starts: list[int] = []
        ends: list[int] = []
        done = 0
        for start, end, replacement in edits:
            starts += old_starts[done:start]
            ends += old_ends[done:start]
            origin = self.original_span(start, end)
            starts += [origin[0]] * len(replacement)
            ends += [origin[1]] * len(replacement)
            done = end
        starts += old_starts[done:]
        ends += old_ends[done:]
        return CleanText(text, starts, ends)

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        if self._starts is None or self._ends is None:
            return start, end
        if start < end:
            return self._starts[start], self._ends[end - 1]
        position = self._ends[start - 1] if start else 0
        return position, position

    def clean_span(self, start: int, end: int) -> tuple[int, int]:
        """The characters that came from this span of the original."""
        if self._starts is None or self._ends is None:
            return start, end
        return bisect_right(self._ends, start), bisect_left(self._starts, end)
