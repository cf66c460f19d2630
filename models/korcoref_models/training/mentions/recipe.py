"""Fits a mention tagger."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from korcoref_core.labelled import LabelledDocument
from korcoref_models.analysis.features import Sentences
from korcoref_models.batching import length_batches
from korcoref_models.mention_tagging.features import TaggerFeatures
from korcoref_models.mention_tagging.tagger import MentionTagger
from korcoref_models.model_folder import complete_folder
from korcoref_models.settings import Settings
from korcoref_models.training.labelled import Example
from korcoref_models.training.loop import optimise, shuffled_for_ever
from korcoref_models.training.mentions.corpus import allowed_tags, analysed
from korcoref_models.training.mentions.scoring import Score, dev_scores, tagger_score

Batch = tuple[Tensor, Tensor, Tensor]  # rows, mask and allowed tags

_BATCH_MORPHEMES = 600
_LABELLED_PER_CHARACTER_STEP = 4
_RATE = 0.002
_FINE_TUNING_RATE = 0.001
_DECAY = 0.3


@dataclass(frozen=True)
class Recipe:
    architecture: str
    hidden: int
    guide: bool
    fine_tune: bool  # the model's own tagger then replaces the three above
    epochs: int  # passes over the fully labelled documents
    seed: int


def train_tagger(
    recipe: Recipe,
    settings: Settings,
    labelled: Sequence[LabelledDocument],
    characters: Sequence[LabelledDocument],
    dev: Sequence[LabelledDocument],
    output: str,
) -> dict[str, Score]:
    """Writes a model folder at every report. Returns the dev scores of the weights as they are stored."""
    tagger = _starting_tagger(recipe, settings)
    batches = _batches(tagger, analysed(labelled, settings), only_characters=False)
    character_batches = _batches(tagger, analysed(characters, settings), only_characters=True)
    dev_examples = [example for examples in analysed(dev, settings) for example in examples]

    def checkpoint() -> str:
        tagger.save(output)
        complete_folder(output, settings.model)
        return f"dev F1 {tagger_score(tagger, dev_examples)['f1']:.3f}" if dev else ""

    _fit(tagger, batches, character_batches, recipe, checkpoint)
    return dev_scores(MentionTagger.load(output, settings.device), dev_examples)


def _starting_tagger(recipe: Recipe, settings: Settings) -> MentionTagger:
    if recipe.fine_tune:
        return MentionTagger.load(settings.model, settings.device)
    torch.manual_seed(recipe.seed)
    features = TaggerFeatures.untrained(recipe.guide)
    return MentionTagger.untrained(
        features, recipe.architecture, recipe.hidden, settings.model, settings.device
    )


def _batches(
    tagger: MentionTagger, corpus: Iterable[Sequence[Example]], only_characters: bool
) -> list[Batch]:
    parts, tags = [], []
    for examples in corpus:
        parts.append(tagger.features([document for document, _ in examples], learn=True))
        tags += [allowed_tags(example, only_characters) for example in examples]
    if not parts:
        return []
    sentences, allowed = Sentences.concatenate(parts), np.concatenate(tags)
    batches = (
        tagger.batch(sentences, chosen) for chosen in length_batches(sentences.lengths, _BATCH_MORPHEMES)
    )
    return [(rows, mask, torch.from_numpy(allowed[cells]).to(mask.device)) for cells, rows, mask in batches]


def _fit(
    tagger: MentionTagger,
    labelled: Sequence[Batch],
    characters: Sequence[Batch],
    recipe: Recipe,
    report: Callable[[], str],
) -> None:
    schedule = []
    partly_labelled = shuffled_for_ever(characters, recipe.seed)
    for step, batch in zip(range(recipe.epochs * len(labelled)), shuffled_for_ever(labelled, recipe.seed)):
        if characters and step % _LABELLED_PER_CHARACTER_STEP == 0:
            schedule.append(next(partly_labelled))
        schedule.append(batch)

    def loss_at(step: int) -> Tensor:
        return network.loss(*schedule[step]) / _BATCH_MORPHEMES

    network = tagger.network
    rate = _FINE_TUNING_RATE if recipe.fine_tune else _RATE
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=_DECAY, fused=True)
    torch.manual_seed(recipe.seed)  # loading a stage draws numbers, but only the first time in a process
    optimise("mentions", network, optimiser, len(schedule), loss_at, report)
