"""The Beam graph. Its elements describe work, and workers read and write the data through fsspec.

plan ─┬─ spool ─ resolve ─┬─ combine ─ merge the catalog ─ commit
      └─────── trim ──────┘
"""

import heapq
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import apache_beam as beam

from korcoref_pipelines.job import progress
from korcoref_pipelines.job.commit import catalog_buckets, commit_run, stage_bucket
from korcoref_pipelines.job.options import Job
from korcoref_pipelines.job.planning import Plan
from korcoref_pipelines.job.shards import (
    analyse_shard,
    finish_shard,
    resolve_shard,
    stored_summary,
    trim_shard,
)
from korcoref_pipelines.job.spool import Shard, spool_group
from korcoref_pipelines.job.summaries import Summary, add_to, added
from korcoref_pipelines.readers import Source


class _Group(NamedTuple):
    name: str
    sources: list[Source]
    batches_per_shard: int
    weight: int


def add_job(
    pipeline: beam.Pipeline, job: Job, *, local_workers: int | None = None, accelerator: str | None = None
) -> None:
    """`local_workers` is for the local runner. With an `accelerator` hint, the graph splits for GPUs."""

    def spread(work: beam.PCollection, label: str) -> beam.PCollection:
        return work | label >> (_Deal(local_workers) if local_workers else beam.Reshuffle())

    def step(function: Callable[..., Any], transform: Any = beam.Map) -> beam.PTransform:
        return transform(lambda element: function(job, element))

    plan = pipeline | "Start" >> beam.Impulse() | "Read the plan" >> step(lambda job, _: Plan.load(job))
    groups = spread(plan | "List groups" >> beam.FlatMap(_groups), "Spread groups")
    shards = spread(groups | "Spool" >> step(_spool, beam.FlatMap), "Spread shards")
    if accelerator is None:
        resolved = shards | "Resolve" >> step(_resolve)
    else:
        resolved = (
            shards
            | "Analyse" >> step(analyse_shard)
            | "To GPU workers" >> beam.Reshuffle()
            | "Resolve" >> step(finish_shard).with_resource_hints(accelerator=accelerator)
        )
    trimmed = (
        plan
        | "List trims" >> beam.FlatMap(lambda plan: list(plan.trims.items()))
        | "Spread trims" >> beam.Reshuffle()
        | "Trim" >> step(lambda job, trim: trim_shard(job, *trim))
    )
    summary = (
        (resolved, trimmed) | beam.Flatten() | "Combine metrics" >> beam.CombineGlobally(_AddSummaries())
    )
    (
        summary
        | "List buckets" >> step(catalog_buckets, beam.FlatMap)
        | "Spread buckets" >> beam.Reshuffle()
        | "Merge the catalog" >> step(stage_bucket)
        | "Count the catalog" >> beam.combiners.ToDict()
        | "Commit"
        >> beam.Map(lambda rows, total: commit_run(job, rows, total), beam.pvalue.AsSingleton(summary))
    )


def _groups(plan: Plan) -> Iterator[_Group]:
    for name, sources in plan.groups.items():
        yield _Group(name, sources, plan.batches_per_shard, sum(source.size + 1000 for source in sources))


def _spool(job: Job, group: _Group) -> Iterator[Shard]:
    for shard in spool_group(job, group.name, group.sources, group.batches_per_shard):
        shard = shard._replace(weight=0) if stored_summary(job, shard.name) else shard
        progress.report(progress.FOUND, shard.weight)
        yield shard


def _resolve(job: Job, shard: Shard) -> Summary:
    summary = resolve_shard(job, shard)
    progress.report(progress.DONE, shard.weight)
    return summary


def deal(work: Iterable[Any], n_hands: int) -> list[tuple[int, Any]]:
    """Gives each item, heaviest first, to the hand that has the least weight so far."""
    hands, dealt = [(0, hand) for hand in range(n_hands)], []
    for item in sorted(work, key=lambda item: (-item.weight, item.name)):
        weight, hand = hands[0]
        heapq.heapreplace(hands, (weight + item.weight, hand))
        dealt.append((hand, item))
    return dealt


class _Deal(beam.PTransform):
    """The local runner gives keys to workers in turn and never steals work: one key each, of equal weight."""

    def __init__(self, n_workers: int) -> None:
        super().__init__()
        self._n_workers = n_workers

    def expand(self, work: beam.PCollection) -> beam.PCollection:
        dealt = work | beam.combiners.ToList() | beam.FlatMap(deal, self._n_workers)
        return dealt | beam.GroupByKey() | beam.FlatMapTuple(lambda hand, items: items)


class _AddSummaries(beam.CombineFn):
    def create_accumulator(self) -> Summary:
        return {}

    def add_input(self, total: Summary, summary: Summary) -> Summary:
        return add_to(total, summary)

    def merge_accumulators(self, totals: Iterable[Summary]) -> Summary:
        return added(totals)

    def extract_output(self, total: Summary) -> Summary:
        return total
