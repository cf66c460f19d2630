"""The tables' names and schemas."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

import pyarrow as pa

from korcoref_core.errors import UsageError
from korcoref_pipelines.readers.records import storable

_TEXT, _INT, _FLOAT = pa.string(), pa.int64(), pa.float64()
_DOCUMENT = {"doc_key": _TEXT, "doc_id": _TEXT}
_CHAINS = pa.list_(pa.list_(pa.list_(_INT)))

# Each shard's share of the catalog.
COUNTS = "_counts"
# Holds the schema and no rows, so that a table opens when it is empty.
EMPTY_PART = "empty"

SCHEMAS = {
    name: pa.schema(columns)
    for name, columns in {
        "documents": {
            **_DOCUMENT, "source": _TEXT, "record": _INT, "run_id": _TEXT, "text": _TEXT, "n_words": _INT,
            "sentence_starts": pa.list_(_INT),
        },
        "entities": {
            **_DOCUMENT, "entity_id": _INT, "name": _TEXT, "title": _TEXT, "type": _TEXT, "number": _TEXT,
            "gender": _TEXT, "person": _INT, "animacy": _TEXT, "n_mentions": _INT, "salience": _FLOAT,
            "kb_id": _TEXT, "kb_title": _TEXT, "catalog_id": _TEXT,
        },
        "mentions": {
            **_DOCUMENT, "entity_id": _INT, "start": _INT, "end": _INT, "head_start": _INT, "head_end": _INT,
            "text": _TEXT, "kind": _TEXT, "sentence": _INT, "linked_by": _TEXT, "score": _FLOAT,
        },
        "errors": {
            "source": _TEXT, "record": _INT, "doc_id": _TEXT, "stage": _TEXT, "reason": _TEXT,
            "run_id": _TEXT,
        },
        "catalog": {
            "catalog_id": _TEXT, "name": _TEXT, "type": _TEXT, "kb_id": _TEXT, "kb_title": _TEXT,
            "aliases": pa.list_(_TEXT), "n_documents": _INT, "n_mentions": _INT,
        },
        "sources": {
            "source": _TEXT, "size": _INT, "version": _TEXT, "shards": pa.list_(_TEXT), "run_id": _TEXT,
            "n_documents": _INT, "n_errors": _INT,
        },
        "changes": {**_DOCUMENT, "source": _TEXT, "run_id": _TEXT, "change": _TEXT},
        "scores": {
            **_DOCUMENT, "source": _TEXT, "record": _INT, "conll": _FLOAT, "muc": _FLOAT, "bcub": _FLOAT,
            "ceafe": _FLOAT, "ceafm": _FLOAT, "lea": _FLOAT, "mentions": _FLOAT, "counts": pa.list_(_FLOAT),
            "text": _TEXT, "key": _CHAINS, "response": _CHAINS,
        },
        COUNTS: {
            "source": _TEXT, "hash": pa.uint32(), "catalog_id": _TEXT, "name": _TEXT, "type": _TEXT,
            "kb_id": _TEXT, "kb_title": _TEXT, "alias": _TEXT, "n_documents": _INT, "n_mentions": _INT,
        },
    }.items()
}  # fmt: skip

# The tables in which a shard has one part, which goes when the shard goes.
SHARD_TABLES = ("documents", "entities", "mentions", "errors", "scores", COUNTS)


def documents_schema(kept_columns: Sequence[str], resolved_text: bool) -> pa.Schema:
    names = [*SCHEMAS["documents"].names, "resolved_text"]
    for column in kept_columns:
        if column.lower() in names:  # SQL engines ignore letter case
            raise UsageError(f"--keep-columns: the documents table already has a column {column!r}")
        names.append(column.lower())
    added = [*kept_columns, *["resolved_text"] * resolved_text]
    return pa.schema([*SCHEMAS["documents"], *((name, _TEXT) for name in added)])


def part_name(table: str, part: str) -> str:
    return f"{table}/{part}.parquet"


def table_of(rows: Iterable[Sequence[Any]], schema: pa.Schema) -> pa.Table:
    """A table from rows whose values are in the schema's order."""
    columns = list(zip(*rows, strict=True)) or [()] * len(schema)
    arrays = [_array(values, field.type) for values, field in zip(columns, schema, strict=True)]
    return pa.table(arrays, schema=schema)


def _array(values: Sequence[Any], kind: pa.DataType) -> pa.Array:
    try:
        return pa.array(values, kind)
    except UnicodeEncodeError:
        return pa.array([value and storable(value) for value in values], kind)


def source_name(uri: str) -> str:
    """A source as the tables name it: its URI, with the bytes of a file name that is not UTF-8 escaped."""
    return uri.encode(errors="backslashreplace").decode()


def short_hash(*parts: object, size: int = 16) -> str:
    """`size` bytes in hexadecimal. Stored ids depend on it, so it never changes."""
    data = "\0".join(map(str, parts)).encode(errors="surrogatepass")
    return hashlib.blake2b(data, digest_size=size).hexdigest()
