"""Opens a source and reads it in its format."""

import gzip
import lzma
import posixpath
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, BinaryIO

import fsspec
from fsspec.compression import compr

from korcoref_core.errors import InputError, UsageError
from korcoref_pipelines.readers.csv_rows import csv_rows
from korcoref_pipelines.readers.decoding import whole_text, wrong_encoding
from korcoref_pipelines.readers.json_rows import json_rows
from korcoref_pipelines.readers.options import ReadOptions
from korcoref_pipelines.readers.records import Record, Rejected, Row, storable, to_records

_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "xz", ".zst": "zstd"}
_EXTENSIONS = {
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "json"),
    **dict.fromkeys([".parquet", ".pq"], "parquet"),
    **dict.fromkeys([".txt", ".text", ".md", ".html", ".htm"], "text"),
    ".csv": "csv",
    ".tsv": "tsv",
}


def format_of(path: str) -> str | None:
    stem, extension = posixpath.splitext(path.lower())
    return _EXTENSIONS.get(posixpath.splitext(stem)[1] if extension in _COMPRESSIONS else extension)


def locate(url: str) -> tuple[Any, str]:
    """A URL's file system, and its path there."""
    try:
        return fsspec.url_to_fs(url)
    except (ImportError, ValueError) as error:
        raise UsageError(f"cannot open {url}: {error}") from error


def read_source(uri: str, options: ReadOptions) -> Iterator[Record | Rejected]:
    """Streams a source. Bad content is rejected, and a fault of the file system is raised."""
    name = posixpath.basename(uri.partition("::")[0])
    number = 0
    try:
        for record in _records(uri, name, options):
            number = record.number
            yield record
    except Exception as error:
        if not _is_in_content(error, uri):
            raise
        extent = "the rest of the file" if number else "the file"
        yield Rejected(number + 1, None, storable(f"cannot read {extent}: {_cause(error, options)}"))


def read_text(path: str, options: ReadOptions) -> str:
    """One whole text, from a file, a URL, or standard input for "-"."""
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else _opened(path) as file:
            return whole_text(file, options)
    except Exception as error:
        if not _is_in_content(error, path):
            raise
        raise InputError(f"{'standard input' if path == '-' else path}: {_cause(error, options)}") from error


def _cause(error: Exception, options: ReadOptions) -> str:
    return wrong_encoding(options.encoding) if isinstance(error, UnicodeError) else str(error)


@contextmanager
def _opened(uri: str) -> Iterator[BinaryIO]:
    """The decompressed bytes of a file. Its name is never taken as a pattern."""
    filesystem, path = locate(uri)
    compression = _COMPRESSIONS.get(posixpath.splitext(path.lower())[1])
    with filesystem.open(path, "rb") as file:
        if compression == "zstd":  # which fsspec has only beside an optional package
            import pyarrow as pa

            yield pa.CompressedInputStream(file, compression)
        else:
            yield compr[compression](file, mode="rb")


def _records(uri: str, name: str, options: ReadOptions) -> Iterator[Record | Rejected]:
    kind = options.input_format or format_of(name)
    if kind is None:
        raise InputError(
            f"its extension is none of {' '.join(_EXTENSIONS)}: leave it out, or give --input-format"
        )
    with _opened(uri) as file:
        if kind == "text":
            yield Record(1, storable(name), whole_text(file, options), dict.fromkeys(options.keep_columns))
        else:
            yield from to_records(_rows(kind, file, options), name, options)


def _rows(kind: str, file: BinaryIO, options: ReadOptions) -> Iterator[Row]:
    if kind == "parquet":
        from korcoref_pipelines.readers.parquet_rows import parquet_rows  # slow to import

        return parquet_rows(file, options)
    return json_rows(file, options) if kind == "json" else csv_rows(file, options)


def _is_in_content(error: Exception, uri: str) -> bool:
    """Whether reading the same version of the file again would fail the same way."""
    if isinstance(error, UsageError):
        return False
    if isinstance(error, PermissionError):
        return uri.startswith("file:")  # a local file's mode is part of its version
    if isinstance(error, OSError):  # as which decompressors and Parquet report damage
        return type(error) in (OSError, gzip.BadGzipFile) and error.errno is None
    return isinstance(error, ValueError | EOFError | NotImplementedError | zlib.error | lzma.LZMAError)
