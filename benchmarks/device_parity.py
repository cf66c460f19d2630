"""Runs the stages after the morphemes on the CPU and on a device, and compares mentions and time."""

import argparse
import time
from copy import deepcopy

from timing import first_texts

from korcoref_core.document import Document
from korcoref_models.settings import Settings
from korcoref_models.stages import batches, run_stages, stages_before, stages_for


def resolve(analysed: list[list[Document]], settings: Settings) -> set[tuple[object, ...]]:
    """Each mention with its entity's first mention and page."""
    stages, copies = [stage for stage in stages_for(settings) if stage.on_gpu_workers], deepcopy(analysed)
    run_stages(stages, settings, deepcopy(analysed[0]))  # loads the models and warms the device
    seconds: dict[str, float] = {}
    started = time.perf_counter()
    for batch in copies:
        run_stages(stages, settings, batch, seconds)
    documents = [document for batch in copies for document in batch]
    rate = sum(document.n_words for document in documents) / (time.perf_counter() - started)
    print(f"{settings.device}: {rate:,.0f} words/s", {name: round(s, 2) for name, s in seconds.items()})
    if failures := [document.failure for document in documents if document.failure]:
        raise SystemExit(failures[0])
    return {
        (number, mention.start, mention.end, entity.mentions[0].start, entity.kb_id)
        for number, document in enumerate(documents)
        for entity in document.entities
        for mention in entity.mentions
    }


def compare(analysed: list[list[Document]], device: str, mentions: str) -> None:
    on_cpu, on_device = (resolve(analysed, Settings(mentions=mentions, device=d)) for d in ("cpu", device))
    print(f"{len(on_cpu & on_device) / len(on_cpu):.3%} of {len(on_cpu):,} mentions are the same")


def analyse(corpus: str, words: int) -> list[list[Document]]:
    analysed = list(batches(map(Document, first_texts(corpus, words))))
    for batch in analysed:
        run_stages(stages_before("encode", Settings()), Settings(), batch)
    return analysed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="JSON lines with a text field")
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--mentions", default="rules")
    parser.add_argument("--words", type=int, default=150_000)
    args = parser.parse_args()
    compare(analyse(args.corpus, args.words), args.device, args.mentions)
