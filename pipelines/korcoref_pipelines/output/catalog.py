"""The catalog: shards keep partial counts, and each hash bucket of them is merged by itself."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from korcoref_core.entities import Entity
from korcoref_pipelines.output.store import Store
from korcoref_pipelines.output.tables import SCHEMAS, short_hash

MAX_ALIASES = 20
_FEWEST_BUCKETS = 4
_COUNT_ROWS_PER_BUCKET = 2_000_000
_PARTS_AT_ONCE = 32
_SUMS = ["n_documents", "n_mentions"]


def catalog_id(entity: Entity) -> str | None:
    """What joins an entity across documents and runs. None if only its own document can tell who it is."""
    if entity.kb_id is not None:
        return entity.kb_id
    if not entity.full_name:
        return None
    return "name:" + short_hash("".join(entity.name.split()).casefold(), entity.type or "", size=10)


def count_rows(
    source: str, entities: Sequence[Entity], ids: Sequence[str | None]
) -> Iterator[tuple[Any, ...]]:
    """One document's partial counts. `ids` are the entities' catalog ids."""
    counted = set()
    for entity, id_ in zip(entities, ids):
        if id_ is None:
            continue
        key = source, zlib.crc32(id_.encode()), id_, entity.name, entity.type, entity.kb_id, entity.kb_title
        aliases = Counter(" ".join(m.text.split()) if m.kind == "name" else None for m in entity.mentions)
        for alias, n_mentions in aliases.items():
            yield *key, alias, int(id_ not in counted), n_mentions
            counted.add(id_)


def summed(counts: pa.Table, keys: Sequence[str] | None = None) -> pa.Table:
    """Adds up the rows that agree in `keys`: by default, in everything but their counts."""
    keys = keys or [name for name in counts.column_names if name not in _SUMS]
    sums = counts.group_by(keys, use_threads=False).aggregate([(name, "sum") for name in _SUMS])
    return sums.select([*keys, *(f"{name}_sum" for name in _SUMS)]).rename_columns([*keys, *_SUMS])


def bucket_count(n_count_rows: int) -> int:
    """A power of two that keeps each bucket small."""
    return max(_FEWEST_BUCKETS, 1 << (n_count_rows // _COUNT_ROWS_PER_BUCKET).bit_length())


def bucket_name(bucket: int) -> str:
    return f"bucket-{bucket:04}"


def merge_bucket(folder: Store, parts: Sequence[str], bucket: int, n_buckets: int) -> pa.Table:
    """The catalog's rows in one bucket, most mentioned first, from the partial counts in `parts`."""
    if not parts:
        return SCHEMAS["catalog"].empty_table()

    def share(part: str) -> pa.Table:
        counts = folder.read_table(part)
        in_bucket = pc.equal(pc.bit_wise_and(counts["hash"], n_buckets - 1), bucket)
        return counts.drop_columns(["source", "hash"]).filter(in_bucket)

    steps = range(0, len(parts), _PARTS_AT_ONCE)
    counts = pa.concat_tables(
        summed(pa.concat_tables(folder.each(share, parts[at : at + _PARTS_AT_ONCE]))) for at in steps
    )
    catalog = summed(counts, ["catalog_id"]).sort_by("catalog_id")
    columns = {name: catalog[name] for name in catalog.column_names}
    for name in ("name", "type", "kb_id", "kb_title"):
        columns[name] = pc.list_element(_commonest_first(counts, name), 0)
    aliases = pc.list_slice(_commonest_first(counts, "alias"), 0, MAX_ALIASES).to_pylist()
    columns["aliases"] = [list(filter(None, names)) for names in aliases]
    table = pa.table(columns, schema=SCHEMAS["catalog"])
    return table.sort_by([("n_mentions", "descending"), ("catalog_id", "ascending")])


def _commonest_first(counts: pa.Table, column: str) -> pa.ChunkedArray:
    """For each catalog id in order, its values of a column by falling mentions, with null last."""
    values = summed(counts, ["catalog_id", column])
    values = values.append_column("missing", pc.is_null(values[column])).sort_by(
        [("missing", "ascending"), ("n_mentions", "descending"), (column, "ascending")]
    )
    lists = values.group_by("catalog_id", use_threads=False).aggregate([(column, "list")])
    return lists.sort_by("catalog_id")[f"{column}_list"]
