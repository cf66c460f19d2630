"""Coreference in process."""

from collections.abc import Iterable, Iterator
from typing import Any

from korcoref_core.document import Document
from korcoref_core.errors import KorcorefError
from korcoref_models.settings import Settings
from korcoref_models.stages import batches, run_stages, stages_for


class Resolver:
    """Finds the entities of Korean texts. Takes the fields of `Settings`, and loads models on first use."""

    def __init__(self, settings: Settings | None = None, **options: Any) -> None:
        self.settings = Settings(**{**vars(settings or Settings()), **options})

    def __call__(self, text: str) -> Document:
        (document,) = self.pipe([text])
        if document.failure:
            raise KorcorefError(f"stage {document.failure.stage} failed: {document.failure.reason}")
        return document

    def pipe(self, texts: Iterable[str | Document]) -> Iterator[Document]:
        """Documents in the order of `texts`, resolved in batches. One that failed has a `failure`."""
        stages = stages_for(self.settings)
        for batch in batches(text if isinstance(text, Document) else Document(text) for text in texts):
            run_stages(stages, self.settings, batch)
            yield from batch
