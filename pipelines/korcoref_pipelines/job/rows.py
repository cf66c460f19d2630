"""Turns resolved documents into the rows of the tables."""

from collections import defaultdict
from operator import attrgetter
from typing import Any

import pyarrow as pa

from korcoref_core.document import Failure
from korcoref_core.resolved_text import resolved_text
from korcoref_pipelines.job.options import Job
from korcoref_pipelines.job.spool import Batch, SourceDocument
from korcoref_pipelines.output.catalog import catalog_id, count_rows
from korcoref_pipelines.output.tables import COUNTS, SCHEMAS, table_of

Rows = dict[str, list[tuple[Any, ...]]]

# Between the keys that open a row and what closes it, columns are attributes of the same name.
_entity_values = attrgetter(*SCHEMAS["entities"].names[2:-1])
_mention_values = attrgetter(*SCHEMAS["mentions"].names[3:])


def tables_of(job: Job, batch: Batch) -> dict[str, pa.Table]:
    """Each document is one row of `documents`, or else has a `failure` and is one row of `errors`."""
    rows: Rows = defaultdict(list)
    for document in batch:
        if not document.failure:
            try:
                for table, its_rows in _rows_of(job, document).items():
                    rows[table] += its_rows
            except Exception as error:
                document.failure = Failure("write", f"{type(error).__name__}: {error}")
        if document.failure:
            rows["errors"].append(
                (document.source, document.record, document.id, *document.failure, job.run_id)
            )
    schemas = job.options.schemas()
    return {name: table_of(values, schemas[name]) for name, values in rows.items()}


def _rows_of(job: Job, document: SourceDocument) -> Rows:
    key, id_, source, entities = document.key, document.id, document.source, document.entities
    contents = [document.text, document.n_words, document.sentence_starts]
    contents += [document.columns.get(name) for name in job.options.reading.keep_columns]
    if job.options.resolved_text_score is not None:
        contents.append(resolved_text(document, job.options.resolved_text_score))
    catalog_ids = [catalog_id(entity) for entity in entities]
    return {
        "documents": [(key, id_, source, document.record, job.run_id, *contents)],
        "entities": [(key, id_, *_entity_values(e), listed) for e, listed in zip(entities, catalog_ids)],
        "mentions": [(key, id_, e.entity_id, *_mention_values(m)) for e in entities for m in e.mentions],
        "changes": [(key, id_, source, job.run_id, "added")],
        COUNTS: list(count_rows(source, entities, catalog_ids)),
    }
