"""Turns the rows of any format into records."""

import json
import logging
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from korcoref_pipelines.readers.options import ReadOptions

Row = tuple[int, Mapping[str, Any] | str]  # a record's number, and its fields or why it has none

_SURROGATE = re.compile("[\ud800-\udfff]")


class Record(NamedTuple):
    number: int
    id: str
    text: str
    columns: dict[str, str | None]


class Rejected(NamedTuple):
    number: int
    id: str | None
    reason: str


def find_field(wanted: str, names: Collection[str]) -> str | None:
    """The name as it is spelt among `names`, where its letter case may differ."""
    if wanted in names:
        return wanted
    return next((name for name in names if _folded(name) == _folded(wanted)), None)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def missing_field(wanted: str, names: Iterable[str], option: str) -> str:
    listed = ", ".join(repr(name[:40]) for name in list(names)[:30]) or "none"
    return f"no field {wanted!r}; the fields are {listed}: choose one with {option}"


def too_long(options: ReadOptions) -> str:
    return (
        f"longer than the limit of {options.max_characters:,} characters: split it, or raise --max-characters"
    )


def to_records(rows: Iterable[Row], file_name: str, options: ReadOptions) -> Iterator[Record | Rejected]:
    """`file_name` names the records that have no id."""
    unseen, any_record = set(options.keep_columns), False
    for number, row in rows:
        if isinstance(row, str):
            yield Rejected(number, None, storable(row))
            continue
        id_field = find_field(options.id_field or "id", row)
        given_id = _as_string(row[id_field]) if id_field else None
        text_field = find_field(options.text_field, row)
        if text_field is None:
            reason = missing_field(options.text_field, row, "--text-field")
        elif options.id_field and id_field is None:
            reason = missing_field(options.id_field, row, "--id-field")
        elif not isinstance(text := row[text_field], str):
            reason = f"the field {text_field!r} must be a string, not {(_as_string(text) or 'null')[:60]}"
        elif len(text) > options.max_characters:
            reason = too_long(options)
        else:
            kept = {name: field for name in options.keep_columns if (field := find_field(name, row))}
            columns = {n: _as_string(row[kept[n]]) if n in kept else None for n in options.keep_columns}
            unseen -= kept.keys()
            any_record = True
            yield Record(number, given_id or storable(f"{file_name}:{number}"), storable(text), columns)
            continue
        yield Rejected(number, given_id, storable(reason))
    if unseen and any_record:
        logging.getLogger(__name__).warning(
            "%s has no field %s to keep", file_name, ", ".join(sorted(unseen))
        )


def storable(text: str) -> str:
    """Parquet holds UTF-8, in which a lone surrogate has no form. Its stand-in keeps the offsets."""
    return _SURROGATE.sub("\ufffd", text)


def _as_string(value: Any) -> str | None:
    if value is None or value != value:  # NaN is how pandas writes a missing value
        return None
    if isinstance(value, bool | list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    elif isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)  # and a column of integers with a gap becomes floats
    return storable(str(value))
