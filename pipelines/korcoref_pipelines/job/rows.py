"""Turns resolved documents into the rows of the tables."""

from collections import defaultdict
from operator import attrgetter
from typing import Any

import pyarrow as pa

from korcoref_core.resolved_text import resolved_text
from korcoref_pipelines.job.options import Job
from korcoref_pipelines.job.spool import Batch
from korcoref_pipelines.output.catalog import catalog_id, count_rows
from korcoref_pipelines.output.tables import COUNTS, SCHEMAS, table_of

# Between the keys that open a row and what closes it, columns are attributes of the same name.
_entity_values = attrgetter(*SCHEMAS["entities"].names[2:-1])
_mention_values = attrgetter(*SCHEMAS["mentions"].names[3:])


def tables_of(job: Job, batch: Batch) -> dict[str, pa.Table]:
    """Each document is one row of `documents`, or else one of `errors`."""
    rows: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
    kept_columns, min_score = job.options.reading.keep_columns, job.options.resolved_text_score
    for document in batch:
        source, id_ = document.source, document.id
        if document.failure:
            rows["errors"].append((source, document.record, id_, *document.failure, job.run_id))
            continue
        key = document.key
        added = [document.columns.get(name) for name in kept_columns]
        if min_score is not None:
            added.append(resolved_text(document, min_score))
        rows["documents"].append(
            (key, id_, source, document.record, job.run_id, document.text, document.n_words)
            + (document.sentence_starts, *added)
        )
        rows["changes"].append((key, id_, source, job.run_id, "added"))
        catalog_ids = [catalog_id(entity) for entity in document.entities]
        rows[COUNTS] += count_rows(source, document.entities, catalog_ids)
        for entity, in_catalog in zip(document.entities, catalog_ids):
            rows["entities"].append((key, id_, *_entity_values(entity), in_catalog))
            rows["mentions"] += [(key, id_, entity.entity_id, *_mention_values(m)) for m in entity.mentions]
    schemas = job.options.schemas()
    return {name: table_of(values, schemas[name]) for name, values in rows.items()}
