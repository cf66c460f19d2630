"""The list of stages, which `Resolver` and the Beam transforms both run."""

import gc
import time
from collections.abc import Callable, Iterable, Iterator, MutableMapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from itertools import takewhile

from korcoref_core.cleaning import clean
from korcoref_core.decoration import remove_decoration
from korcoref_core.document import Document, Failure
from korcoref_core.morphology import add_morphemes
from korcoref_models.settings import Settings

Step = Callable[[list[Document]], None]

# Enough sentences to sort into full batches, and few enough that their states stay small.
BATCH_CHARACTERS = 140_000


@dataclass(frozen=True)
class Stage:
    """Adds one layer to a batch of documents. Running it again gives the same layer."""

    name: str
    load: Callable[[Settings], Step]
    on_gpu_workers: bool = True  # False for the stages up to the morphemes


def each(function: Callable[[Document], None]) -> Step:
    def step(documents: list[Document]) -> None:
        for document in documents:
            function(document)

    return step


def _clean(settings: Settings) -> Step:
    def add_clean_text(document: Document) -> None:
        document.clean = clean(document.text)

    return each(add_clean_text)


def _decoration(settings: Settings) -> Step:
    return each(remove_decoration)


def _space(settings: Settings) -> Step:
    from korcoref_models.spacing.spacer import Spacer

    return Spacer.load(settings.model, "cpu", settings.spacing)


def _morphemes(settings: Settings) -> Step:
    return each(add_morphemes)


def _parse(settings: Settings) -> Step:
    from korcoref_models.stack_pointer.parser import StackPointerParser

    return StackPointerParser.load(settings.model, settings.device, settings.parser)


def _encode(settings: Settings) -> Step:
    from korcoref_models.analysis.analyzer import Analyzer

    return Analyzer.load(settings.model, settings.device)


def _rule_mentions(settings: Settings) -> Step:
    from korcoref_core.mentions import detect_mentions

    return each(detect_mentions)


def _sieves(settings: Settings) -> Step:
    from korcoref_core.sieves import apply_sieves, check_sieves

    check_sieves(settings.sieves)
    return each(lambda document: apply_sieves(document, settings.sieves))


def _neural_mentions(settings: Settings) -> Step:
    from korcoref_models.mention_tagging.tagger import MentionTagger

    return MentionTagger.load(settings.model, settings.device)


def _mention_pairs(settings: Settings) -> Step:
    from korcoref_models.coreference.neural_resolver import NeuralResolver

    return NeuralResolver.load(settings.model, settings.device, settings.resolver)


def _link(settings: Settings) -> Step:
    from korcoref_models.linking.linker import Linker

    return Linker.load(settings.model, settings.kb, settings.device)


def _corrections(layer: str, *, on_gpu_workers: bool = True) -> Stage:
    """Applies the user's dictionary to one layer."""

    def load(settings: Settings) -> Step:
        from korcoref_core.dictionary import CORRECTIONS, load_dictionary

        return each(partial(CORRECTIONS[layer], load_dictionary(str(settings.dictionary))))

    return Stage(f"dictionary_{layer}", load, on_gpu_workers)


def _entities(settings: Settings) -> Step:
    from korcoref_core.entity_building import build_entities

    return each(lambda document: build_entities(document, settings.singletons))


def stages_for(settings: Settings) -> list[Stage]:
    """The stages in order. Nothing is loaded until one runs."""
    corrected = settings.dictionary is not None
    wanted = [
        (True, Stage("clean", _clean, on_gpu_workers=False)),
        (corrected, _corrections("text", on_gpu_workers=False)),
        (True, Stage("decoration", _decoration, on_gpu_workers=False)),
        (settings.spacing != "off", Stage("space", _space, on_gpu_workers=False)),
        (True, Stage("morphemes", _morphemes, on_gpu_workers=False)),
        (corrected, _corrections("morphemes", on_gpu_workers=False)),
        (True, Stage("encode", _encode)),
        (settings.parser != "biaffine", Stage("parse", _parse)),
        (corrected, _corrections("names")),
        (True, Stage("rule_mentions", _rule_mentions)),
        (settings.mentions == "neural", Stage("neural_mentions", _neural_mentions)),
        (settings.resolver != "pair", Stage("sieves", _sieves)),
        (settings.resolver != "rules", Stage("mention_pairs", _mention_pairs)),
        (corrected, _corrections("links")),
        (True, Stage("entities", _entities)),
        (settings.kb != "none", Stage("link", _link)),
        (corrected, _corrections("entities")),
    ]
    return [stage for needed, stage in wanted if needed]


def stages_before(name: str, settings: Settings) -> list[Stage]:
    return list(takewhile(lambda stage: stage.name != name, stages_for(settings)))


@contextmanager
def without_collection() -> Iterator[None]:
    """Imports and stages make millions of objects that last, which the collector would keep scanning."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@cache
@without_collection()
def load_step(name: str, settings: Settings) -> Step:
    """A stage's step, loaded once per process."""
    return next(stage for stage in stages_for(settings) if stage.name == name).load(settings)


@without_collection()
def run_stages(
    stages: Sequence[Stage],
    settings: Settings,
    documents: list[Document],
    seconds: MutableMapping[str, float] | None = None,
) -> None:
    """Runs the stages, adding to `seconds`. A document that raises gets a `failure`; the others go on."""
    for stage in stages:
        step = load_step(stage.name, settings)
        started = time.perf_counter()
        _isolating_failures(stage.name, step, [d for d in documents if d.failure is None])
        if seconds is not None:
            seconds[stage.name] = seconds.get(stage.name, 0.0) + time.perf_counter() - started
    if stages and stages[-1].name == stages_for(settings)[-1].name:
        for document in documents:
            document.scratch.clear()


def _isolating_failures(name: str, step: Step, documents: list[Document]) -> None:
    """Halves a batch that raises, until the document at fault is alone."""
    if not documents:
        return
    try:
        step(documents)
        return
    except Exception as error:
        if len(documents) == 1:
            documents[0].failure = Failure(name, f"{type(error).__name__}: {error}")
            return
    half = len(documents) // 2
    _isolating_failures(name, step, documents[:half])
    _isolating_failures(name, step, documents[half:])


def batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Consecutive documents, in batches of up to `BATCH_CHARACTERS`. A longer one is a batch by itself."""
    batch: list[Document] = []
    size = 0
    for document in documents:
        cost = len(document.text) + 20  # so that empty texts fill a batch too
        if batch and size + cost > BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
        batch.append(document)
        size += cost
    if batch:
        yield batch
