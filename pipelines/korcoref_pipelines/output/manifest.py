"""manifest.json: what made a folder's rows, and which parts hold them."""

from dataclasses import asdict, dataclass, field, fields
from typing import Any

from korcoref_core.errors import UsageError
from korcoref_pipelines.output.store import Store
from korcoref_pipelines.output.tables import SHARD_TABLES, part_name

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
METRICS = "metrics.json"
SOURCES = part_name("sources", "sources")


@dataclass
class Manifest:
    fingerprint: str = ""
    fingerprint_of: dict[str, Any] = field(default_factory=dict)
    run_id: str = "000000"  # the last run that changed the folder
    n_sources: int = 0
    catalog: list[int] = field(default_factory=list)  # the rows in each bucket
    shards: dict[str, dict[str, int]] = field(default_factory=dict)  # the rows in each table, and `words`

    def parts(self, shard: str) -> list[str]:
        return [part_name(table, shard) for table in SHARD_TABLES if self.shards[shard].get(table)]

    def as_json(self) -> dict[str, Any]:
        return {"format": "korcoref", "format_version": FORMAT_VERSION, **asdict(self)}


def read_manifest(folder: Store) -> Manifest | None:
    """None if no run has finished in the folder."""
    try:
        stored = folder.read_json(MANIFEST)
    except ValueError:
        stored = {}
    if stored is None:
        return None
    if not isinstance(stored, dict) or stored.get("format") != "korcoref":
        raise UsageError(f"{folder.url}/{MANIFEST} was not written by korcoref: choose another folder")
    if stored["format_version"] > FORMAT_VERSION:
        raise UsageError(f"{folder.url} was written by a newer korcoref: upgrade to use it")
    return Manifest(**{field.name: stored[field.name] for field in fields(Manifest)})


def is_committed(folder: Store, run_id: str) -> bool:
    return int((read_manifest(folder) or Manifest()).run_id) >= int(run_id)


def read_sources(folder: Store) -> dict[str, dict[str, Any]]:
    """The rows of the sources table, by source."""
    return {row["source"]: row for row in folder.read_table(SOURCES).to_pylist()}
