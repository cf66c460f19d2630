"""Reads what the report shows. Only a few shards are opened, however large the folder."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import islice
from typing import Any, NamedTuple, TypeVar

import pyarrow.compute as pc
import pyarrow.parquet as pq

from korcoref_core.entities import Entity, Mention
from korcoref_core.errors import UsageError
from korcoref_core.labelled import LabelledDocument
from korcoref_core.scoring import LinkError, link_errors
from korcoref_pipelines.output.manifest import MANIFEST, METRICS, Manifest, read_manifest
from korcoref_pipelines.output.store import Store
from korcoref_pipelines.output.tables import part_name

T = TypeVar("T")
Row = dict[str, Any]

TOP_ENTITIES = 20
MAX_ERRORS = 50
MAX_LINK_ERRORS = 40
_SHARDS_SAMPLED = 6


class Sample(NamedTuple):
    row: Row  # of the documents table
    entities: list[Entity]


@dataclass(frozen=True)
class Contents:
    folder: str
    metrics: dict[str, Any]
    top_entities: list[Row]
    errors: list[Row]
    samples: list[Sample]
    link_errors: dict[str, list[tuple[LabelledDocument, LinkError]]]  # missed and wrong


def read_contents(url: str, n_samples: int) -> Contents:
    folder = Store(url)
    manifest = read_manifest(folder)
    metrics = folder.read_json(METRICS) if manifest else None
    if not manifest or not metrics:
        raise UsageError(f"{url} holds no finished run: it needs {MANIFEST} and {METRICS}")
    newest_first = _shards_with(manifest, "errors")[::-1]
    errors = (
        row for shard in newest_first for row in _first_rows(folder, part_name("errors", shard), MAX_ERRORS)
    )
    catalog = (
        row
        for name in folder.names("catalog")
        if name.endswith(".parquet")
        for row in _first_rows(folder, name, TOP_ENTITIES)
    )
    return Contents(
        url,
        metrics,
        heapq.nsmallest(TOP_ENTITIES, catalog, key=lambda row: (-row["n_mentions"], row["catalog_id"])),
        list(islice(errors, MAX_ERRORS)),
        _spread([*_samples(folder, manifest, n_samples)], n_samples),
        _link_errors(folder, manifest, metrics["evaluation"]["match"]) if "evaluation" in metrics else {},
    )


def _shards_with(manifest: Manifest, table: str) -> list[str]:
    return sorted(shard for shard, rows in manifest.shards.items() if rows.get(table))


def _spread(items: Sequence[T], count: int) -> list[T]:
    """At most `count` items, evenly spaced."""
    count = min(count, len(items))
    return [items[at * len(items) // count] for at in range(count)]


def _first_rows(folder: Store, name: str, count: int) -> Iterator[Row]:
    with folder.open(name) as file:
        for batch in islice(pq.ParquetFile(file).iter_batches(count), 1):
            yield from batch.to_pylist()


def _samples(folder: Store, manifest: Manifest, count: int) -> Iterator[Sample]:
    for shard in _spread(_shards_with(manifest, "documents"), _SHARDS_SAMPLED if count else 0):
        documents = folder.read_table(part_name("documents", shard), ["doc_key", "doc_id", "source", "text"])
        chosen = documents.take(_spread(range(len(documents)), count))
        rows: dict[str, list[Row]] = defaultdict(list)
        for name in ("entities", "mentions"):
            if manifest.shards[shard].get(name):
                table = folder.read_table(part_name(name, shard))
                rows[name] = table.filter(pc.is_in(table["doc_key"], chosen["doc_key"])).to_pylist()
        mentions, entities = defaultdict(list), defaultdict(list)
        for row in rows["mentions"]:
            mentions[row["doc_key"], row["entity_id"]].append(_from_row(Mention, row))
        for row in rows["entities"]:
            row["mentions"] = mentions[row["doc_key"], row["entity_id"]]
            entities[row["doc_key"]].append(_from_row(Entity, row))
        yield from (Sample(row, entities[row["doc_key"]]) for row in chosen.to_pylist())


def _from_row(kind: Any, row: Row) -> Any:
    return kind(**{field.name: row[field.name] for field in fields(kind) if field.name in row})


def _link_errors(
    folder: Store, manifest: Manifest, match: str
) -> dict[str, list[tuple[LabelledDocument, LinkError]]]:
    found: dict[str, list[tuple[LabelledDocument, LinkError]]] = {"missed": [], "wrong": []}
    for shard in _spread(_shards_with(manifest, "scores"), _SHARDS_SAMPLED):
        table = folder.read_table(part_name("scores", shard), ["doc_id", "text", "key", "response"])
        for row in table.take(_spread(range(len(table)), 200)).to_pylist():
            key = LabelledDocument(row["doc_id"], row["text"], row["key"])
            for error in link_errors(key, row["response"], match):
                found[error.kind].append((key, error))
    return {kind: _spread(errors, MAX_LINK_ERRORS) for kind, errors in found.items()}
