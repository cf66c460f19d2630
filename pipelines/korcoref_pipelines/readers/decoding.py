"""Decodes a file piece by piece, so that no line is held whole and bad bytes spoil only their record."""

import codecs
import io
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from korcoref_core.errors import InputError
from korcoref_pipelines.readers.options import ReadOptions
from korcoref_pipelines.readers.records import too_long

_PIECE_LENGTH = 1 << 16
# No valid input decodes to a lone surrogate, so one can mark the bytes that did not decode.
_BAD_BYTES = "\udcff"
MARK_BAD_BYTES = "korcoref.mark"
codecs.register_error(MARK_BAD_BYTES, lambda error: (_BAD_BYTES, error.end))  # type: ignore[attr-defined]


class OverlongLine(str):
    """Stands for a line that was too long to keep. Holds a quote if the line had an odd number of them."""


def pieces(file: BinaryIO, encoding: str) -> Iterator[str]:
    """Lines with their breaks as written, long ones in several pieces, without byte-order mark."""
    reader = io.TextIOWrapper(file, encoding, MARK_BAD_BYTES, newline="")
    piece = reader.readline(_PIECE_LENGTH).removeprefix("\ufeff")
    while piece:
        yield piece
        piece = reader.readline(_PIECE_LENGTH)


def lines(pieces: Iterable[str], limit: int) -> Iterator[str]:
    held: list[str] = []
    length = quotes = 0
    for piece in pieces:
        length += len(piece)
        quotes += piece.count('"')
        if length <= limit:
            held.append(piece)
        if piece.endswith(("\n", "\r")):
            yield "".join(held) if length <= limit else OverlongLine('"' * (quotes % 2))
            held, length, quotes = [], 0, 0
    if length:
        yield "".join(held) if length <= limit else OverlongLine()


def encoding_fault(text: str, encoding: str) -> str | None:
    """Why decoded text cannot be trusted. UTF-16 read as anything else has a NUL beside each space."""
    if _BAD_BYTES in text or (" \0" in text and text.count(" \0") == text.count(" ") > 2):
        return wrong_encoding(encoding)
    return None


def wrong_encoding(encoding: str) -> str:
    return f"not valid {encoding}: give the file's encoding with --encoding, such as cp949, utf-16 or utf-8"


def whole_text(file: BinaryIO, options: ReadOptions) -> str:
    held, length = [], 0
    for piece in pieces(file, options.encoding):
        held.append(piece)
        if (length := length + len(piece)) > options.max_characters:
            raise InputError(too_long(options))
    text = "".join(held)
    if fault := encoding_fault(text, options.encoding):
        raise InputError(fault)
    return text
