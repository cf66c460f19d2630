"""`ResolveCoreference`: the stages as a transform for your own Beam pipeline."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import apache_beam as beam

from korcoref_core.document import Document, Failure
from korcoref_models.settings import Settings
from korcoref_models.stages import BATCH_CHARACTERS, batches
from korcoref_pipelines.worker_stages import load_stages, run_named_stages, stage_names


class FailedDocument(NamedTuple):
    doc_id: Any
    stage: str
    reason: str


class ResolveCoreference(beam.PTransform):
    """Takes `(id, text)` pairs. Each gives one `Document` in `.documents` or one failure in `.errors`.

    The arguments are those of `Resolver`. Each worker process loads the models once.
    """

    def __init__(self, settings: Settings | None = None, **options: Any) -> None:
        super().__init__()
        self.settings = replace(settings or Settings(), **options)

    def expand(self, pairs: beam.PCollection) -> beam.pvalue.DoOutputsTuple:
        return (
            pairs
            | "Batch" >> beam.BatchElements(BATCH_CHARACTERS, BATCH_CHARACTERS, element_size_fn=_size)
            | "Resolve" >> beam.ParDo(_Resolve(self.settings)).with_outputs("errors", main="documents")
        )


class _Resolve(beam.DoFn):
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def setup(self) -> None:
        load_stages(stage_names(self._settings), self._settings)

    def process(self, pairs: list[Any]) -> Iterator[Any]:
        for batch in batches(map(_document, pairs)):
            run_named_stages(stage_names(self._settings), self._settings, batch)
            for document in batch:
                if document.failure:
                    yield beam.pvalue.TaggedOutput("errors", FailedDocument(document.id, *document.failure))
                else:
                    yield document


def _document(pair: Any) -> Document:
    match pair:
        case (id_, str(text)):
            return Document(text, id_)
        case (id_, other):
            return Document("", id_, failure=Failure("read", f"the text is {type(other).__name__}, not str"))
    return Document("", failure=Failure("read", f"expected an (id, text) pair, not {pair!r:.80}"))


def _size(pair: Any) -> int:
    return len(_document(pair).text) + 1
