"""JSON Lines, JSON arrays, and objects spread over several lines."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import tee
from typing import Any, BinaryIO

from korcoref_core.errors import InputError
from korcoref_pipelines.readers.decoding import OverlongLine, encoding_fault, lines, pieces, wrong_encoding
from korcoref_pipelines.readers.options import ReadOptions
from korcoref_pipelines.readers.records import Row, too_long

_DECODER = json.JSONDecoder(strict=False)  # a raw tab in a string has only one meaning
_STRUCTURE = re.compile(r'["\[\]{},]')
_STRING_BODY = re.compile(r'(?:[^"\\]++|\\.)*+', re.DOTALL)


def json_rows(file: BinaryIO, options: ReadOptions) -> Iterator[Row]:
    """Rows numbered by line, or by their place in an array."""
    stream, ahead = tee(pieces(file, options.encoding))
    split = lines if _is_one_a_line(filter(None, map(str.strip, ahead))) else _values
    del ahead  # or it would keep the whole file
    for number, value in enumerate(split(stream, options.max_record_length), 1):
        if isinstance(value, OverlongLine):
            yield number, too_long(options)
        elif value.strip():
            yield number, encoding_fault(value, options.encoding) or _parsed(value, options)


def _is_one_a_line(opening: Iterator[str]) -> bool:
    first = next(opening, "")
    if first.startswith("["):
        return first.endswith("]") and next(opening, "").startswith("{")
    left_open = first.startswith("{") and first.endswith(("{", "[", ","))
    return not (left_open and (first.endswith("[") or next(opening, "").startswith('"')))


def _parsed(value: str, options: ReadOptions) -> dict[str, Any] | str:
    try:
        row = _DECODER.decode(value.lstrip("\ufeff"))  # joined files keep their byte-order marks
    except (ValueError, RecursionError) as error:
        return wrong_encoding(options.encoding) if "\0" in value[:2] else f"not valid JSON: {error}"
    return row if isinstance(row, dict) else f"expected a JSON object, not {value.strip()[:40]}"


def _values(pieces: Iterable[str], limit: int) -> Iterator[str]:
    """The text of each element of a top-level array, or of each top-level object. Follows only brackets
    and quotes, so that a broken or overlong element does not stop the next."""
    held: list[str] = []
    length = depth = 0
    in_array = in_string = escaped = False
    for piece in pieces:
        start, at, escaped = 0, int(escaped), False
        while at < len(piece):
            if in_string:
                at = _STRING_BODY.match(piece, at).end()  # type: ignore[union-attr]
                escaped, in_string = piece[at : at + 1] == "\\", piece[at : at + 1] != '"'
                at += 1
                continue
            if not (found := _STRUCTURE.search(piece, at)):
                break
            mark, at = found[0], found.end()
            if mark == '"':
                in_string = True
            elif mark == "{" or (mark == "[" and (depth or in_array)):
                depth += 1
            elif depth > 1 or (depth and mark == ","):
                depth -= mark != ","
            else:
                last = piece[start : at if depth else at - 1]
                value = "".join(held) + last if length + len(last) <= limit else OverlongLine()
                if isinstance(value, OverlongLine) or value.strip():
                    yield value
                if not depth and mark != ",":
                    in_array = mark == "["
                held, length, depth, start = [], 0, 0, at
        length += len(piece) - start
        if length <= limit:
            held.append(piece[start:])
    if in_array or length > limit or "".join(held).strip():
        raise InputError("the JSON is cut short, or a quote or bracket in this record is never closed")
