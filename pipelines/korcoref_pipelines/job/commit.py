"""The last steps of the graph: merge the catalog over the folder as it will be, then commit."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from korcoref_core.errors import InputError
from korcoref_pipelines.job.evaluation import LABELLED_FILES, stage_evaluation
from korcoref_pipelines.job.fingerprint import fingerprint
from korcoref_pipelines.job.metrics import folder_metrics, run_metrics
from korcoref_pipelines.job.options import Job
from korcoref_pipelines.job.planning import Plan
from korcoref_pipelines.job.shards import trimmed_name
from korcoref_pipelines.job.summaries import Summary
from korcoref_pipelines.output import journal
from korcoref_pipelines.output.catalog import bucket_count, bucket_name, merge_bucket
from korcoref_pipelines.output.manifest import (
    MANIFEST,
    METRICS,
    SOURCES,
    Manifest,
    is_committed,
    read_manifest,
    read_sources,
)
from korcoref_pipelines.output.tables import (
    COUNTS,
    EMPTY_PART,
    SCHEMAS,
    SHARD_TABLES,
    part_name,
    source_name,
    table_of,
)


class Bucket(NamedTuple):
    number: int
    n_buckets: int
    parts: list[str]  # every shard's partial counts


def catalog_buckets(job: Job, summary: Summary) -> list[Bucket]:
    kept = _kept_shards(read_manifest(job.folder) or Manifest(), Plan.load(job))
    rows = {
        prefix + part_name(COUNTS, name): counts[COUNTS]
        for prefix, shards in (("", kept), (f"{job.staged_name}/", _new_shards(summary)))
        for name, counts in shards.items()
        if COUNTS in counts
    }
    n_buckets = bucket_count(sum(rows.values()))
    return [Bucket(number, n_buckets, list(rows)) for number in range(n_buckets)]


def stage_bucket(job: Job, bucket: Bucket) -> tuple[int, int]:
    """The bucket's number and rows."""
    rows = merge_bucket(job.folder, bucket.parts, bucket.number, bucket.n_buckets)
    job.staged.write_table(part_name("catalog", bucket_name(bucket.number)), rows)
    return bucket.number, len(rows)


def commit_run(job: Job, bucket_rows: dict[int, int], summary: Summary) -> None:
    """Does nothing more if the runner repeats it."""
    journal.replay(job.folder)
    if is_committed(job.folder, job.run_id):
        return
    old = read_manifest(job.folder) or Manifest()
    plan, staged, new = Plan.load(job), job.staged, _new_shards(summary)
    if old.fingerprint != fingerprint(plan.fingerprint_of):
        _refuse_to_empty(job, old, new)
    sources = list(_source_rows(job, plan, summary, read_sources(job.folder) if old.n_sources else {}))
    shards = _kept_shards(old, plan) | {
        name: {table: n for table, n in counts.items() if table != "changes"}
        for name, counts in new.items()
        if any(table in counts for table in SHARD_TABLES)
    }
    manifest = Manifest(
        fingerprint=fingerprint(plan.fingerprint_of),
        fingerprint_of=plan.fingerprint_of,
        run_id=job.run_id,
        n_sources=len(sources),
        catalog=[rows for _, rows in sorted(bucket_rows.items())],
        shards=dict(sorted(shards.items())),
    )
    metrics = {"run": run_metrics(job.run_id, plan, summary), "folder": folder_metrics(manifest)}
    additions = [part_name(table, name) for name in new for table in new[name] if table in SCHEMAS]
    if job.options.evaluation:
        if "evaluation" not in summary:
            raise InputError("the labelled files hold no documents")
        metrics |= stage_evaluation(job, list(summary["resolved"]), summary["evaluation"])
        additions += LABELLED_FILES
    for table, schema in job.options.schemas().items():
        if table not in ("catalog", "sources"):  # those always have a part
            additions.append(part_name(table, EMPTY_PART))
            staged.write_table(additions[-1], schema.empty_table())
    staged.write_table(SOURCES, table_of(sorted(sources), SCHEMAS["sources"]))
    staged.write_json(METRICS, metrics)
    staged.write_json(MANIFEST, manifest.as_json())

    buckets = [part_name("catalog", bucket_name(n)) for n in range(max(len(old.catalog), len(bucket_rows)))]
    additions += [*buckets[: len(bucket_rows)], SOURCES, METRICS]
    deletions = [part for shard in plan.trims for part in old.parts(shard)] + buckets[len(bucket_rows) :]
    journal.commit(job.folder, job.staged_name, additions, deletions)


def _refuse_to_empty(job: Job, old: Manifest, new: dict[str, dict[str, int]]) -> None:
    """A mistyped option changes the fingerprint, and must not replace a folder's documents with errors."""
    rejecting = [name for name, counts in new.items() if "errors" in counts]
    had, has = (any("documents" in counts for counts in shards.values()) for shards in (old.shards, new))
    if rejecting and had and not has:
        error = job.staged.read_table(part_name("errors", min(rejecting))).slice(0, 1).to_pylist()[0]
        raise InputError(
            "the new options reject every record, so the folder is left as it was: "
            "{source}, record {record}: {reason}".format(**error)
        )


def record_idle_run(job: Job, plan: Plan, manifest: Manifest) -> None:
    """Rewrites metrics.json after a run that found nothing to do."""
    job.staged.write_json(METRICS, {"run": run_metrics(None, plan, {}), "folder": folder_metrics(manifest)})
    job.folder.move(f"{job.staged_name}/{METRICS}", METRICS)
    job.folder.delete_folder(journal.WORK)


def _new_shards(summary: Summary) -> dict[str, dict[str, int]]:
    return summary.get("resolved", {}) | summary.get("trimmed", {})


def _kept_shards(manifest: Manifest, plan: Plan) -> dict[str, dict[str, int]]:
    return {name: counts for name, counts in manifest.shards.items() if name not in plan.trims}


def _source_rows(
    job: Job, plan: Plan, summary: Summary, stored: dict[str, dict[str, Any]]
) -> Iterator[tuple[Any, ...]]:
    renamed = {shard: trimmed_name(job, shard, dropped) for shard, dropped in plan.trims.items()}
    for name in stored.keys() - set(plan.dropped):
        row = {**stored[name], "shards": [renamed.get(shard, shard) for shard in stored[name]["shards"]]}
        yield tuple(row[column] for column in SCHEMAS["sources"].names)
    for group in plan.groups.values():
        for source in group:
            name = source_name(source.uri)
            shards = summary.get("sources", {}).get(name, {})
            n_documents, n_errors = (sum(counts[kind] for counts in shards.values()) for kind in (0, 1))
            yield name, source.size, source.version, sorted(shards), job.run_id, n_documents, n_errors
