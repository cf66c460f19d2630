"""Labelled documents, analysed up to the stage that is being trained."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from korcoref_core.document import Document
from korcoref_core.errors import InputError
from korcoref_core.labelled import LabelledDocument, read_labelled
from korcoref_models.settings import Settings
from korcoref_models.stages import batches, run_stages, stages_before


class Example(NamedTuple):
    document: Document
    key: LabelledDocument


def read_keys(paths: Sequence[str]) -> list[LabelledDocument]:
    keys = []
    for path in paths:
        found = list(read_labelled(path))
        if not any(key.clusters for key in found):
            raise InputError(f"{path}: no labelled mentions")
        keys += found
    return keys


def without_texts_of(
    dev: Sequence[LabelledDocument], keys: Sequence[LabelledDocument]
) -> list[LabelledDocument]:
    texts = {key.text for key in dev}
    return [key for key in keys if key.text not in texts]


def analysed_before(
    stage: str, keys: Sequence[LabelledDocument], settings: Settings
) -> Iterator[list[Example]]:
    stages, waiting = stages_before(stage, settings), iter(keys)
    for documents in batches(Document(key.text, key.id) for key in keys):
        run_stages(stages, settings, documents)
        examples = list(map(Example, documents, waiting))
        for document, key in examples:
            if failure := document.failure:
                raise InputError(f"{key.place}: stage {failure.stage} failed: {failure.reason}")
        yield examples
