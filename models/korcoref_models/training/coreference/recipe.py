"""From labelled documents to a saved resolver."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import torch

from korcoref_core.errors import UsageError
from korcoref_core.labelled import LabelledDocument
from korcoref_models.analysis.gazetteer import load_gazetteer
from korcoref_models.coreference.network import PairScorer, ScorerSettings
from korcoref_models.devices import torch_device
from korcoref_models.model_folder import complete_folder, part_digest
from korcoref_models.settings import Settings
from korcoref_models.training.coreference.calibration import best_power, link_outcomes
from korcoref_models.training.coreference.examples import Examples
from korcoref_models.training.coreference.fitting import conll_scores, fit, resolved
from korcoref_models.training.labelled import analysed_before
from korcoref_models.vectors import load_vectors

_THRESHOLDS = (0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7)


class Corpora(NamedTuple):
    complete: Sequence[LabelledDocument]
    characters: Sequence[LabelledDocument]  # these label only people


@dataclass(frozen=True)
class Recipe:
    steps: int
    seed: int
    fine_tune: bool
    threshold: float | None  # None: the best on the dev documents, if there are any


def train_resolver(
    recipe: Recipe, settings: Settings, training: Corpora, dev: Corpora, output: str
) -> dict[str, Any]:
    """Trains `settings.resolver`, saving at every report. Returns the stored model's threshold and scores."""
    device = torch_device(settings.device)
    examples, dev_examples = _examples(training, settings), _examples(dev, settings)
    torch.manual_seed(recipe.seed)
    state_size = next(iter(examples.values())).make_pairs.table.states.shape[1]
    if recipe.fine_tune:
        scorer = PairScorer.load(settings.model, settings.resolver)
        if scorer.settings.ranks and scorer.settings.state_size != state_size:
            raise UsageError("the model's encoder is of another size than its ranker's: drop --fine-tune")
    else:
        scorer = PairScorer(load_vectors(settings.model).table, ScorerSettings(settings.resolver, state_size))
    scorer.settings = replace(scorer.settings, encoder=part_digest(settings.model, "encoder"))
    if recipe.threshold is not None:
        scorer.settings = replace(scorer.settings, threshold=recipe.threshold)

    def checkpoint() -> str:
        scorer.save(output)
        complete_folder(output, settings.model)
        return " ".join(f"{name} {100 * score:.1f}" for name, score in _scores(scorer, dev_examples).items())

    fit(scorer.to(device), list(examples.values()), recipe.steps, recipe.seed, recipe.fine_tune, checkpoint)
    if dev_examples and recipe.threshold is None:
        options = [replace(scorer.settings, threshold=threshold) for threshold in _THRESHOLDS]
        totals = np.sum([conll_scores(scorer, part, options) for part in dev_examples.values()], 0)
        scorer.settings = options[totals.argmax()]
    if dev_examples:
        scorer.settings = replace(scorer.settings, calibration=_calibration(scorer, dev_examples))
    scorer.save(output)
    stored = PairScorer.load(output, settings.resolver).to(device)
    return {
        "threshold": stored.settings.threshold,
        "calibration": stored.settings.calibration,
        **_scores(stored, dev_examples),
    }


def _examples(corpora: Corpora, settings: Settings) -> dict[str, Examples]:
    examples = {}
    for name, keys, only_people in (
        ("conll", corpora.complete, False),
        ("conll_of_characters", corpora.characters, True),
    ):
        if keys:
            batches = analysed_before("mention_pairs", keys, settings)
            documents = [example.document for batch in batches for example in batch]
            examples[name] = Examples.of(keys, documents, only_people, load_gazetteer(settings.model))
    return examples


def _calibration(scorer: PairScorer, dev: dict[str, Examples]) -> float:
    uncalibrated = replace(scorer.settings, calibration=1.0)
    return best_power(
        outcome
        for examples in dev.values()
        for key, document in zip(examples.keys, next(resolved(scorer, examples, [uncalibrated])))
        for outcome in link_outcomes(key, document, uncalibrated.resolver)
    )


def _scores(scorer: PairScorer, dev: dict[str, Examples]) -> dict[str, float]:
    return {name: conll_scores(scorer, examples, [scorer.settings])[0] for name, examples in dev.items()}
