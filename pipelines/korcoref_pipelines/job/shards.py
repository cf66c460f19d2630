"""The work on one shard. Every step can be repeated, by a retry or a later run, with the same result."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from korcoref_pipelines.job import progress
from korcoref_pipelines.job.evaluation import score_batch
from korcoref_pipelines.job.isolation import IsolatedStages
from korcoref_pipelines.job.options import Job
from korcoref_pipelines.job.rows import tables_of
from korcoref_pipelines.job.spool import Batch, Shard, read_shard
from korcoref_pipelines.job.summaries import Summary, add_to
from korcoref_pipelines.output.catalog import summed
from korcoref_pipelines.output.tables import COUNTS, SCHEMAS, SHARD_TABLES, part_name, short_hash, table_of
from korcoref_pipelines.worker_stages import load_stages, run_named_stages, stage_names

_DEATHS_BEFORE_ISOLATION = 2


@dataclass
class AnalysedShard:
    """What CPU workers hand to GPU workers."""

    shard: Shard
    batches: list[Batch]
    seconds: dict[str, float] = field(default_factory=dict)


def stored_summary(job: Job, name: str) -> Summary | None:
    """The summary of a finished shard."""
    return job.work.read_json(f"done/{name}.json")


def resolve_shard(job: Job, shard: Shard) -> Summary:
    """Reads a shard, runs every stage on it, and writes its parts."""
    if summary := stored_summary(job, shard.name):
        return summary
    return _finish(job, AnalysedShard(shard, read_shard(job, shard)), stage_names(job.options.settings))


def analyse_shard(job: Job, shard: Shard) -> AnalysedShard:
    """The first half of `resolve_shard`: the stages up to the morphemes."""
    analysed = AnalysedShard(shard, [])
    if not stored_summary(job, shard.name):
        names = stage_names(job.options.settings, on_gpu_workers=False)
        analysed.batches = list(_run_stages(job, shard, read_shard(job, shard), names, analysed.seconds))
    return analysed


def finish_shard(job: Job, analysed: AnalysedShard) -> Summary:
    """The second half of `resolve_shard`."""
    names = stage_names(job.options.settings, on_gpu_workers=True)
    return stored_summary(job, analysed.shard.name) or _finish(job, analysed, names)


def _finish(job: Job, analysed: AnalysedShard, names: tuple[str, ...]) -> Summary:
    name, seconds = analysed.shard.name, analysed.seconds
    summary: Summary = {"stage_seconds": seconds, "sources": {}}
    pieces = defaultdict(list)
    writing = 0.0
    for batch in _run_stages(job, analysed.shard, analysed.batches, names, seconds):
        started = time.perf_counter()
        tables = tables_of(job, batch)
        if job.options.evaluation:
            tables["scores"], scores = score_batch(job.options, batch)
            add_to(summary, {"evaluation": scores})
        for table, rows in tables.items():
            pieces[table].append(rows)
        for document in batch:
            counts = summary["sources"].setdefault(document.source, {}).setdefault(name, [0, 0])
            counts[document.failure is not None] += 1  # documents, errors
        add_to(summary, {"records_read": len(batch)})
        writing += time.perf_counter() - started
    started = time.perf_counter()
    parts = {table: pa.concat_tables(rows) for table, rows in pieces.items()}
    if COUNTS in parts:
        parts[COUNTS] = summed(parts[COUNTS])
    summary["resolved"] = {name: _write_parts(job, name, parts)}
    seconds["write"] = writing + time.perf_counter() - started
    return _mark_finished(job, name, summary)


def _run_stages(
    job: Job, shard: Shard, batches: list[Batch], names: tuple[str, ...], seconds: dict[str, float]
) -> Iterator[Batch]:
    """Empties `batches` one at a time, so that only one batch's encoder states are ever in memory."""
    settings, marker = job.options.settings, f"attempts/{shard.name}-{names[0]}.json"
    deaths = job.work.read_json(marker) or 0  # a shard that finished is never started again
    if deaths >= _DEATHS_BEFORE_ISOLATION:
        with closing(IsolatedStages(names, settings)) as isolated:
            while batches:
                yield isolated(batches.pop(0), seconds)
        return
    load_stages(names, settings)
    job.work.write_json(marker, deaths + 1)
    progress.report(progress.STARTED, shard.weight)
    while batches:
        batch = batches.pop(0)
        run_named_stages(names, settings, batch, seconds)
        yield batch


def trimmed_name(job: Job, stored: str, dropped: Sequence[str]) -> str:
    return f"{job.run_id}-{short_hash(stored, *dropped, size=8)}-kept"


def trim_shard(job: Job, stored: str, dropped: Sequence[str]) -> Summary:
    """Copies a stored shard without the rows of the `dropped` sources, and records what it left out."""
    name = trimmed_name(job, stored, dropped)
    if summary := stored_summary(job, name):
        return summary
    sources = pa.array(dropped, pa.string())
    parts: dict[str, pa.Table] = {}
    removed = SCHEMAS["documents"].empty_table()
    for table in SHARD_TABLES:
        by_source = "source" in SCHEMAS[table].names
        if not job.folder.exists(part_name(table, stored)) or not (by_source or parts.get("documents")):
            continue
        rows = job.folder.read_table(part_name(table, stored))
        column, values = ("source", sources) if by_source else ("doc_key", removed["doc_key"])
        going = pc.is_in(rows[column], values)
        parts[table] = rows.filter(pc.invert(going))
        if table == "documents":
            removed = rows.filter(going)
    keys = zip(*(removed[column].to_pylist() for column in ("doc_key", "doc_id", "source")))
    parts["changes"] = table_of(((*key, job.run_id, "removed") for key in keys), SCHEMAS["changes"])
    return _mark_finished(job, name, {"trimmed": {name: _write_parts(job, name, parts)}})


def _write_parts(job: Job, name: str, parts: dict[str, pa.Table]) -> dict[str, int]:
    """Stages the parts that have rows, and counts them."""
    counts = {table: len(rows) for table, rows in parts.items() if len(rows)}
    for table in counts:
        job.staged.write_table(part_name(table, name), parts[table])
    if "documents" in counts:
        counts["words"] = pc.sum(parts["documents"]["n_words"]).as_py()
    return counts


def _mark_finished(job: Job, name: str, summary: Summary) -> Summary:
    job.work.write_json(f"done/{name}.json", summary)
    return summary
