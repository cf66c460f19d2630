"""Fits the pair scorer, and scores it on labelled documents."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from korcoref_core.document import Document
from korcoref_core.entity_building import build_entities
from korcoref_core.scoring import score_resolved
from korcoref_models.coreference.clustering import cluster
from korcoref_models.coreference.network import PairScorer, ScorerSettings
from korcoref_models.coreference.neural_resolver import rank_antecedents
from korcoref_models.crf import FORBIDDEN
from korcoref_models.training.coreference.examples import UNKNOWN, Examples
from korcoref_models.training.loop import optimise, set_dropout

_binary_loss = functional.binary_cross_entropy_with_logits

_RUN = 16  # neighbouring anaphors share antecedents, so they are drawn together
_RUNS = 8
_DROPOUT = 0.5
_RATE = 3e-3
_FINE_TUNING_RATE = 1e-3


def label_loss(scorer: PairScorer, examples: Examples, random: np.random.Generator) -> Tensor:
    starts = random.integers(len(examples.anaphors), size=(_RUNS, 1))
    rows = examples.anaphors.take(starts + np.arange(_RUN), mode="wrap").flatten()
    pairs = examples.make_pairs(rows)
    table = examples.make_pairs.table
    mentions = scorer.mentions(table, pairs.mentions)
    antecedents, answers = scorer(mentions, pairs), examples.answers[rows].to(mentions.device)
    if scorer.settings.ranks:
        antecedents = functional.pad(antecedents, (0, 1))
        answers = torch.cat([answers, ~answers.any(1, keepdim=True)], 1)
        loss = (antecedents.logsumexp(1) - antecedents.masked_fill(~answers, FORBIDDEN).logsumexp(1)).mean()
    else:
        loss = _binary_loss(antecedents, answers.float(), reduction="sum") / len(rows)
    if not scorer.settings.corrects:
        return loss

    logits = scorer.judge(mentions, table, pairs.mentions)
    is_mention, is_person, start = examples.about_mentions[pairs.mentions].to(answers.device).unbind(1)
    for guess, truth in ((logits.is_mention, is_mention), (logits.is_person, is_person)):
        loss = loss + _binary_loss(guess, (truth > 0).float(), (truth != UNKNOWN).float())
    return loss + functional.cross_entropy(logits.starts, start, ignore_index=UNKNOWN, reduction="sum") / len(
        start
    )


def fit(
    scorer: PairScorer,
    training: Sequence[Examples],
    steps: int,
    seed: int,
    fine_tune: bool,
    report: Callable[[], str],
) -> None:
    """Each step draws twice from the complete labels, and once from those of characters."""
    draws = [examples for examples in training for _ in range(1 if examples.only_people else 2)]
    random = np.random.default_rng(seed)
    set_dropout(scorer, _DROPOUT)
    optimiser = torch.optim.AdamW(
        scorer.parameters(), _FINE_TUNING_RATE if fine_tune else _RATE, weight_decay=0.1, fused=True
    )

    def loss_at(step: int) -> Tensor:
        return torch.stack([label_loss(scorer, examples, random) for examples in draws]).mean()

    optimise(scorer.settings.resolver, scorer, optimiser, steps, loss_at, report)


def resolved(
    scorer: PairScorer, examples: Examples, options: Sequence[ScorerSettings]
) -> Iterator[list[Document]]:
    """Copies of the documents with their entities, for each choice of threshold."""
    rankings = rank_antecedents(scorer, examples.make_pairs, len(examples.documents))
    for settings in options:
        documents = [copy(document) for document in examples.documents]
        for document, ranking in zip(documents, rankings):
            document.candidates, document.links = cluster(document, ranking, settings)
            build_entities(document, "none")
        yield documents


def conll_scores(scorer: PairScorer, examples: Examples, options: Sequence[ScorerSettings]) -> list[float]:
    return [
        score_resolved(examples.keys, documents, only_human=examples.only_people).conll
        for documents in resolved(scorer, examples, options)
    ]
