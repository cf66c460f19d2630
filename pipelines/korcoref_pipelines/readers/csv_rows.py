"""CSV and TSV, as spreadsheets and scripts write them."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

from korcoref_core.errors import InputError
from korcoref_pipelines.readers.decoding import OverlongLine, encoding_fault, lines, pieces
from korcoref_pipelines.readers.options import ReadOptions
from korcoref_pipelines.readers.records import Row, find_field, missing_field, too_long

_DELIMITERS = ",\t;|"
_NO_DELIMITER = "\x1f"
_MAX_TITLE_LINES = 30


class _Overlong(InputError):
    pass


class _Lines:
    """Feeds `csv.reader`, and keeps the lines of the current record so that they can be read again."""

    def __init__(self, source: Iterator[str], limit: int) -> None:
        self._source, self._limit = source, limit
        self._again: deque[str] = deque()
        self.record: list[str] = []
        self.number = self._length = 0

    def start_record(self) -> None:
        self.number += len(self.record)
        self.record, self._length = [], 0

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if (line := self._take()) is None:
            raise StopIteration
        self.record.append(line)
        self._length += len(line)
        if isinstance(line, OverlongLine) or self._length > self._limit:
            raise _Overlong("a line is longer than --max-characters allows")
        return line

    def _take(self) -> str | None:
        return self._again.popleft() if self._again else next(self._source, None)

    def skip_record(self) -> None:
        quotes = sum(line.count('"') for line in self.record)
        while quotes % 2 and (line := self._take()) is not None:
            quotes += line.count('"')
            self.number += 1

    def keep_first_line_only(self) -> None:
        self._again.extendleft(reversed(self.record[1:]))
        del self.record[1:]


def csv_rows(file: BinaryIO, options: ReadOptions) -> Iterator[Row]:
    """Rows numbered by the line on which they start."""
    csv.field_size_limit(2**31 - 1)
    feed = _Lines(lines(pieces(file, options.encoding), options.max_record_length), options.max_record_length)
    header, delimiter = _find_header(feed, options)
    padded = any(name.startswith(" ") for name in header[1:])
    reader = csv.reader(feed, delimiter=delimiter, strict=True, skipinitialspace=padded)
    while header:
        feed.start_record()
        number = feed.number + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except _Overlong:
            feed.skip_record()
            yield number, too_long(options)
            continue
        except csv.Error:
            if delimiter == "\t" or (
                len(feed.record) > 1 and len(_cells(feed.record[1], delimiter)) == len(header) > 1
            ):
                feed.keep_first_line_only()
            if delimiter != "\t":
                span = f"lines {number} to {feed.number + len(feed.record)}"
                yield number, f'{span}: a quote is not closed, or not doubled inside a quoted cell ("")'
                continue
            cells = feed.record[0].rstrip("\r\n").split("\t")  # TSV is often written with no quoting
        if not "".join(cells).strip() or cells == header:
            continue
        if fault := encoding_fault("".join(feed.record), options.encoding):
            yield number, fault
        elif len(cells) < len(header) or "".join(cells[len(header) :]).strip():
            counts = f"{len(cells)} cells where the header has {len(header)}"
            yield number, f"{counts}: quote cells that hold a line break or {delimiter!r}"
        else:
            yield number, dict(zip(header, cells))


def _find_header(feed: _Lines, options: ReadOptions) -> tuple[list[str], str]:
    """The first line that names the text field, and the delimiter with which it does."""
    widest: list[str] = []
    above = ""
    for line in islice(feed, _MAX_TITLE_LINES):
        if fault := encoding_fault(line, options.encoding):
            raise InputError(fault)
        for cells, delimiter in sorted(((_cells(line, d), d) for d in _DELIMITERS), key=lambda c: -len(c[0])):
            field = find_field(options.text_field, cells)
            if field and not _heads(_cells(above, delimiter), cells):
                if cells.count(field) > 1:
                    raise InputError(f"the header has several columns named {field!r}: rename all but one")
                return cells, delimiter if len(cells) > 1 else _NO_DELIMITER
            if len(widest) < 2:
                widest = max(widest, [cell for cell in cells if cell.strip()], key=len)
        above = line
    if widest:
        raise InputError(missing_field(options.text_field, widest, "--text-field"))
    return [], ","


def _heads(above: list[str], cells: list[str]) -> bool:
    """Whether the line above is a row of the same table and no title, which makes `cells` data."""
    if len(above) != len(cells) or len(cells) < 2 or not all(above):
        return False
    return len(cells) > 2 or all(cell.isidentifier() for cell in above) or above[0].isdigit()


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter), [])
