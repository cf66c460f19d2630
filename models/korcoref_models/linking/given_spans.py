"""Reads and analyses texts whose spans to link are given."""

from collections.abc import Iterable
from typing import Any

from korcoref_core.document import Document
from korcoref_models.settings import Settings
from korcoref_models.stages import batches, run_stages, stages_before


def given_document(record: Any) -> Document:
    """From `{"id", "text", "links": [{"start", "end"}]}`. Raises ValueError with the cause."""
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise ValueError("expected an object with a string `text`")
    text, links = record["text"], record.get("links")
    if not isinstance(links, list) or not all(isinstance(link, dict) for link in links):
        raise ValueError("`links` must be a list of objects with `start` and `end`")
    spans: list[Any] = [(link.get("start"), link.get("end")) for link in links]
    for start, end in spans:
        if not (type(start) is type(end) is int and 0 <= start < end <= len(text)):
            raise ValueError(
                f"{start!r} to {end!r} is not a span of the text, which has {len(text)} characters"
            )
    return Document(text, str(record.get("id", "")), spans)


def analyse(documents: Iterable[Document], model: str | None, device: str) -> None:
    """Runs the stages up to the named entities."""
    settings = Settings(model=model, device=device, spacing="off")
    needed = stages_before("rule_mentions", settings)
    for batch in batches(documents):
        run_stages(needed, settings, batch)
        for document in batch:
            document.scratch.clear()
