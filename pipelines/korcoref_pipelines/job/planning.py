"""Compares the named sources with the folder, and decides what a run reads and what it removes."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from korcoref_core.errors import UsageError
from korcoref_pipelines.job.evaluation import LABELLED_FILES
from korcoref_pipelines.job.fingerprint import fingerprint
from korcoref_pipelines.job.options import Job, JobOptions
from korcoref_pipelines.output.journal import WORK
from korcoref_pipelines.output.manifest import METRICS, SOURCES, Manifest, read_manifest, read_sources
from korcoref_pipelines.output.store import Store
from korcoref_pipelines.output.tables import SHARD_TABLES, short_hash, source_name
from korcoref_pipelines.readers import Source

# Sources are read in groups, one group to a worker.
_GROUP_BYTES = 16 << 20
_GROUP_SOURCES = 1000
# Small shards keep all workers busy on a small input, and large ones keep a large input's parts few.
_INPUT_BYTES_PER_BATCH = 32 << 20
_MOST_BATCHES_PER_SHARD = 8


@dataclass
class Plan:
    started: float
    fingerprint_of: dict[str, Any]
    groups: dict[str, list[Source]]  # the sources to read
    batches_per_shard: int
    dropped: list[str]  # the stored sources whose rows go
    trims: dict[str, list[str]]  # for each stored shard, those of them that it holds
    n_skipped: int
    n_pruned: int

    def save(self, job: Job) -> None:
        groups = {name: [(s.uri, s.size, s.version) for s in group] for name, group in self.groups.items()}
        job.work.write_json(job.plan_name, {**vars(self), "groups": groups})

    @classmethod
    def load(cls, job: Job) -> "Plan":
        stored = job.work.read_json(job.plan_name)
        groups = {name: [Source(*source) for source in group] for name, group in stored["groups"].items()}
        return cls(**{**stored, "groups": groups})


def plan_run(
    folder: Store,
    sources: Sequence[Source],
    options: JobOptions,
    fingerprint_of: dict[str, Any],
    *,
    prune: bool = False,
    rebuild: bool = False,
) -> tuple[Job, Plan]:
    """Reads the folder and changes nothing in it."""
    manifest = read_manifest(folder)
    _check_ownership(folder, manifest, options)
    stored = read_sources(folder) if manifest else {}
    manifest = manifest or Manifest(fingerprint_of=fingerprint_of)
    named = {source_name(source.uri): source for source in sources}

    invalid, cause = _invalid_sources(folder, manifest, stored, fingerprint_of, rebuild)
    if not prune and (stranded := sorted(invalid - named.keys())):
        raise UsageError(
            f"{cause}, and {len(stranded)} of the sources to redo are not named now (such as {stranded[0]}): "
            "name them, drop their rows with --prune, or choose another --output"
        )
    unchanged = {
        name
        for name in (named.keys() & stored.keys()) - invalid
        if (named[name].size, named[name].version) == (stored[name]["size"], stored[name]["version"])
        and named[name].version  # a server that gives none may have changed the file
    }
    pending = [source for name, source in named.items() if name not in unchanged]
    dropped = [name for name in stored if name not in unchanged and (prune or name in named)]
    trims = defaultdict(list)
    for name in dropped:
        for shard in stored[name]["shards"]:
            trims[shard].append(name)

    run_id = f"{int(manifest.run_id) + 1:06}"
    job = Job(
        folder,
        options,
        run_id,
        f"{WORK}/{run_id}-{fingerprint(fingerprint_of)}",
        f"plans/{time.time_ns()}.json",
    )
    interrupted = [name for name in job.work.names("plans") if name.endswith(".json")]
    n_batches = sum(source.size for source in pending) // _INPUT_BYTES_PER_BATCH
    return job, Plan(
        started=time.time(),
        fingerprint_of=fingerprint_of,
        groups=_groups(
            pending, Plan.load(replace(job, plan_name=interrupted[-1])).groups if interrupted else {}
        ),
        batches_per_shard=min(max(n_batches, 1), _MOST_BATCHES_PER_SHARD),
        dropped=dropped,
        trims=dict(trims),
        n_skipped=len(unchanged),
        n_pruned=sum(name not in named for name in dropped),
    )


def _check_ownership(folder: Store, manifest: Manifest | None, options: JobOptions) -> None:
    """Refuses a folder in which the run would overwrite, or mix with, what another made."""
    if manifest is None:
        for name in [*options.schemas(), METRICS, *(LABELLED_FILES if options.evaluation else ())]:
            if folder.names(name):
                raise UsageError(f"{folder.url}/{name} was not written by korcoref: choose another --output")
    elif ("evaluation" in manifest.fingerprint_of) != (options.evaluation is not None):
        other = "run" if options.evaluation else "evaluate"
        raise UsageError(f"{folder.url} holds the output of `korcoref {other}`: choose another --output")
    elif not folder.exists(SOURCES):
        raise UsageError(f"{folder.url}/{SOURCES} is missing: restore it, or choose another --output")


def _invalid_sources(
    folder: Store,
    manifest: Manifest,
    stored: dict[str, dict[str, Any]],
    fingerprint_of: dict[str, Any],
    rebuild: bool,
) -> tuple[set[str], str]:
    """The stored sources whose rows cannot stay even if they are unchanged, and why."""
    old = manifest.fingerprint_of
    if differing := sorted(
        name for name in old | fingerprint_of if old.get(name) != fingerprint_of.get(name)
    ):
        return set(stored), f"{folder.url} has another fingerprint (differing: {', '.join(differing)})"
    if rebuild:
        return set(stored), f"--rebuild redoes all of {folder.url}"
    present = {name for table in SHARD_TABLES for name in folder.names(table)}
    damaged = {shard for shard in manifest.shards if not present.issuperset(manifest.parts(shard))}
    invalid = {name for name, row in stored.items() if damaged.intersection(row["shards"])}
    return invalid, f"parts are missing from {folder.url}"


def _groups(pending: Sequence[Source], interrupted: dict[str, list[Source]]) -> dict[str, list[Source]]:
    """Keeps an interrupted run's groups, and so its finished shards, even if more sources have arrived."""
    waiting = set(pending)
    groups = {name: group for name, group in interrupted.items() if waiting.issuperset(group)}
    waiting.difference_update(*groups.values())
    for group in _packed(source for source in pending if source in waiting):
        groups[short_hash(*((s.uri, s.size, s.version) for s in group), size=8)] = group
    return groups


def _packed(sources: Iterable[Source]) -> Iterator[list[Source]]:
    group: list[Source] = []
    size = 0
    for source in sources:
        if group and (size + source.size > _GROUP_BYTES or len(group) == _GROUP_SOURCES):
            yield group
            group, size = [], 0
        group.append(source)
        size += source.size
    if group:
        yield group
