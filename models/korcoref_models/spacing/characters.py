"""Text as arrays of characters without their spaces, and the windows of it that a network reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from korcoref_models.batching import Indices
from korcoref_models.exact_batching import equal_size_batches

Flags = NDArray[np.bool_]

LINE_BREAK = ord("\n")
WINDOW = 126
_CONTEXT = 15  # what a window in the middle of a line reads on each side, beyond what it decides
_WIDTH_STEP = 8
_LAST_CODE = 0xFFFF

_IS_SPACE = np.zeros(_LAST_CODE + 1, bool)
_IS_SPACE[[code for code in range(0x3001) if chr(code).isspace() and code != LINE_BREAK]] = True

# Characters that behave alike share a code.
_FOLDED = np.arange(_LAST_CODE + 1)
for _first, _last in [("0", "9"), ("a", "z"), ("A", "Z"), ("一", "鿿"), ("ぁ", "ヿ")]:
    _FOLDED[ord(_first) : ord(_last) + 1] = ord(_first)


@dataclass(frozen=True)
class Characters:
    """The characters of lines joined by line breaks, with a break after the last too."""

    codes: Indices
    offsets: Indices  # in the joined text
    spaced: Flags  # whether white space comes before

    @classmethod
    def of(cls, lines: Sequence[str]) -> "Characters":
        encoded = "\n".join([*lines, ""]).encode("utf-32-le", "surrogatepass")
        codes = np.minimum(np.frombuffer(encoded, np.uint32), _LAST_CODE).astype(np.int64)
        offsets = np.flatnonzero(~_IS_SPACE[codes])
        return cls(_FOLDED[codes[offsets]], offsets, np.diff(offsets, prepend=-1) > 1)

    def lines(self) -> tuple[Indices, Indices]:
        """The starts and ends of the lines."""
        ends = np.flatnonzero(self.codes == LINE_BREAK)
        return np.append(0, ends + 1)[:-1], ends


@dataclass(frozen=True)
class Windows:
    """Ranges of characters. Each decides a part of what it reads, and the parts tile their lines."""

    starts: Indices
    ends: Indices
    decided_starts: Indices
    decided_ends: Indices

    @classmethod
    def over(cls, starts: Indices, ends: Indices) -> "Windows":
        lengths = ends - starts
        counts = np.where(lengths > WINDOW, -(-lengths // (WINDOW - 2 * _CONTEXT)), lengths > 0)
        part = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
        starts, lengths, parts = (np.repeat(column, counts) for column in (starts, lengths, counts))
        left, right = starts + lengths * part // parts, starts + lengths * (part + 1) // parts
        return cls(
            np.maximum(left - _CONTEXT, starts), np.minimum(right + _CONTEXT, starts + lengths), left, right
        )

    def batches(self, order: Indices, max_cells: int) -> Iterator[tuple[Indices, Indices, Flags]]:
        """Yields windows, their characters with padding on both sides, and the mask of real ones.

        A window's padding depends on its own length alone, so its tags do not depend on its batch.
        Padding points at the final line break.
        """
        widths = -(-(self.ends - self.starts + 2)[order] // _WIDTH_STEP) * _WIDTH_STEP
        for alike in equal_size_batches(widths, max_cells):
            batch = order[alike]
            cells = self.starts[batch, None] + np.arange(-1, widths[alike[0]] - 1)
            real = (cells >= self.starts[batch, None]) & (cells < self.ends[batch, None])
            yield batch, np.where(real, cells, -1), real
