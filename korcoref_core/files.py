"""Reads training files, local or remote, plain or compressed."""

import json
from collections.abc import Iterator
from typing import Any

import fsspec

from korcoref_core.errors import InputError


def read_lines(path: str) -> Iterator[str]:
    """The lines of a UTF-8 file, without their line breaks."""
    with fsspec.open(str(path), "rt", encoding="utf-8-sig", compression="infer", expand=False) as file:
        try:
            for line in file:
                yield line.rstrip("\n")
        except (UnicodeDecodeError, EOFError) as error:
            raise InputError(f"{path}: {error}") from error


def read_json_lines(path: str, *required: str) -> Iterator[dict[str, Any]]:
    """The objects of a JSON Lines file, each of which must have the `required` fields."""
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except json.JSONDecodeError as error:
            raise InputError(f"{path}, line {number}: not JSON: {error.msg}") from error
        if not isinstance(record, dict) or not record.keys() >= set(required):
            raise InputError(f"{path}, line {number}: expected an object with {', '.join(required)}")
        yield record
