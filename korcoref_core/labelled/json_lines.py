"""Our own format: one `{"id", "text", "clusters": [[[start, end], ...], ...]}` a line."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import fsspec

from korcoref_core.errors import InputError
from korcoref_core.labelled.document import LabelledDocument, Span


def parse_json_lines(path: str, lines: Iterable[tuple[int, str]]) -> Iterator[LabelledDocument]:
    for number, line in lines:
        if not line.strip():
            continue
        place = f"{path}, line {number}"
        try:
            record = json.loads(line)
        except ValueError as error:
            raise InputError(f"{place}: not JSON: {error}") from error
        if not isinstance(record, dict) or not isinstance(text := record.get("text"), str):
            raise InputError(f'{place}: expected an object with a string "text"')
        clusters = record.get("clusters")
        if not isinstance(clusters, list) or not all(isinstance(cluster, list) for cluster in clusters):
            raise InputError(f'{place}: "clusters" must be a list of lists of [start, end]')
        name = str(number if record.get("id") is None else record["id"])
        where = f"{place}, document {name!r}"
        yield LabelledDocument(name, text, [[_span(s, text, where) for s in c] for c in clusters], place)


def _span(value: Any, text: str, place: str) -> Span:
    if not isinstance(value, list) or [type(offset) for offset in value] != [int, int]:
        raise InputError(f"{place}: a mention must be [start, end], not {json.dumps(value)}")
    start, end = value
    if start < 0 or end > len(text):
        raise InputError(f"{place}: the span {value} lies outside the text of {len(text)} characters")
    if end < 0 or not text[start:end].strip():
        raise InputError(f"{place}: the span {value} holds no text")
    return start, end


def write_labelled(path: object, documents: Iterable[LabelledDocument]) -> None:
    # A lone surrogate has no UTF-8 form, and its backslash form is its JSON escape.
    with fsspec.open(str(path), "wt", "infer", encoding="utf-8", errors="backslashreplace") as file:
        for document in documents:
            record = {"id": document.id, "text": document.text, "clusters": document.clusters}
            file.write(json.dumps(record, ensure_ascii=False) + "\n")
