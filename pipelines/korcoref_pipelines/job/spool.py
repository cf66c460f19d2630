"""Reads a group of sources once, and writes its numbered records as shards that any worker can open."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple, cast

import pyarrow as pa

from korcoref_core.document import Document, Failure
from korcoref_core.labelled import read_labelled
from korcoref_models.stages import batches
from korcoref_pipelines.job.options import Job, JobOptions
from korcoref_pipelines.output.tables import short_hash, source_name
from korcoref_pipelines.readers import Rejected, Source, read_source

_CHARACTERS_PER_RECORD = 20  # what a record costs apart from its text


@dataclass(slots=True, repr=False)
class SourceDocument(Document):
    """A record of a source. One that could not be read starts out with a `failure`."""

    source: str = ""
    record: int = 0
    columns: dict[str, str | None] = field(default_factory=dict)
    gold: Sequence[Sequence[Sequence[int]]] = ()

    @property
    def key(self) -> str:
        return short_hash(self.source, self.record)


Batch = list[SourceDocument]


class Shard(NamedTuple):
    name: str
    weight: int  # about its characters


def spool_group(job: Job, name: str, sources: Sequence[Source], batches_per_shard: int) -> list[Shard]:
    """The group's shards. They hold whole batches, so their size changes no row."""
    work, marker = job.work, f"spool/{name}.json"
    if (spooled := work.read_json(marker)) is not None:
        return [Shard(*shard) for shard in spooled]
    stream = cast(Iterator[Batch], batches(d for source in sources for d in _read(source.uri, job.options)))
    shards: list[Shard] = []
    while chosen := list(islice(stream, batches_per_shard)):
        weight = sum(len(document.text) + _CHARACTERS_PER_RECORD for batch in chosen for document in batch)
        shards.append(Shard(f"{job.run_id}-{name}-{len(shards):06}", weight))
        rows = [[(d.text, d.id, d.source, d.record, d.columns, d.gold, d.failure) for d in b] for b in chosen]
        sink = pa.BufferOutputStream()
        with pa.CompressedOutputStream(sink, "zstd") as compressed:
            compressed.write(json.dumps(rows, ensure_ascii=False).encode(errors="surrogatepass"))
        work.write(_spool_name(shards[-1]), sink.getvalue().to_pybytes())
    work.write_json(marker, shards)
    return shards


def read_shard(job: Job, shard: Shard) -> list[Batch]:
    data = pa.CompressedInputStream(pa.BufferReader(job.work.read(_spool_name(shard))), "zstd").read()
    gold_mentions = job.options.evaluation is not None and job.options.evaluation.gold_mentions

    def document(text: str, id_: str, source: str, record: int, columns: Any, gold: Any, failure: Any) -> Any:
        spans = sorted({(start, end) for chain in gold for start, end in chain}) if gold_mentions else None
        return SourceDocument(
            text, id_, spans, failure=failure and Failure(*failure),
            source=source, record=record, columns=columns, gold=gold,
        )  # fmt: skip

    return [[document(*row) for row in batch] for batch in json.loads(data)]


def _spool_name(shard: Shard) -> str:
    return f"spool/{shard.name}.json.zst"


def _read(uri: str, options: JobOptions) -> Iterator[SourceDocument]:
    source = source_name(uri)
    if options.evaluation:
        for number, key in enumerate(read_labelled(uri), 1):
            yield SourceDocument(key.text, key.id, source=source, record=number, gold=key.clusters)
        return
    for item in read_source(uri, options.reading):
        if isinstance(item, Rejected):
            failure = Failure("read", item.reason)
            yield SourceDocument("", cast(str, item.id), failure=failure, source=source, record=item.number)
        else:
            yield SourceDocument(item.text, item.id, source=source, record=item.number, columns=item.columns)
