"""Fits the encoder to labels, and scores it against them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from korcoref_models.analysis.batch import Batch
from korcoref_models.analysis.features import MORPHEME, SHAPE
from korcoref_models.analysis.network import NAME_TYPES, Encoder, Heads, States, projective_heads
from korcoref_models.batching import Indices, length_batches
from korcoref_models.bilstm import gather_steps
from korcoref_models.crf import Crf, bio_spans
from korcoref_models.training.analysis.corpus import (
    ARC_LENGTH,
    CUES,
    LABEL,
    NAME_TAG,
    SEJONG_LABELS,
    UD_LABELS,
    UNLABELLED,
    Corpus,
)
from korcoref_models.training.analysis.self_training import Teacher
from korcoref_models.training.loop import optimise, set_dropout

Mix = Sequence[tuple[Corpus, float]]  # each corpus with its share of the sentences drawn
Batches = Iterator[tuple[Batch, Tensor]]
_POOL = 20_000


@dataclass(frozen=True)
class Regime:
    shares: Mapping[str, float]  # of the sentences drawn, by kind
    rate: float
    noise: float
    dropout: float
    teaching: float = 0.0  # the weight of the teacher's loss


def draw_batches(mix: Mix, morphemes: int, device: torch.device, seed: int) -> Batches:
    """Endless batches of sentences of similar length, with their targets."""
    corpus = Corpus.concatenate([part for part, _ in mix])
    odds = np.concatenate([np.full(len(part.sentences), share / len(part.sentences)) for part, share in mix])
    lengths, thresholds, random = corpus.sentences.lengths, odds.cumsum(), np.random.default_rng(seed)
    while True:
        pool = thresholds.searchsorted(random.random(_POOL) * thresholds[-1])
        pool = pool[lengths[pool] <= max(150, np.median(lengths[pool]))]
        batches = length_batches(lengths[pool], morphemes, max_spread=4)
        for index in random.permutation(len(batches)):
            yield _with_targets(corpus, pool[batches[index]], device)


def _with_targets(corpus: Corpus, chosen: Indices, device: torch.device) -> tuple[Batch, Tensor]:
    batch = Batch.of(corpus.sentences, chosen, device)
    targets = torch.from_numpy(corpus.targets.take(batch.source_rows, axis=0)).to(device).long()
    return batch, targets.masked_fill(~batch.mask[..., None], UNLABELLED)


def with_noise(batch: Batch, rate: float) -> Batch:
    """Hides some morphemes, and makes others look unknown, as new names do."""
    noise = torch.rand(batch.mask.shape, device=batch.mask.device)
    blank = torch.zeros_like(batch.rows)
    blank[..., SHAPE] = batch.rows[..., SHAPE] & 1  # word boundaries stay
    rows = torch.where((noise < rate)[..., None], blank, batch.rows)
    rows[..., MORPHEME] *= noise < 1 - rate
    return replace(batch, rows=rows)


def _tree_targets(batch: Batch, targets: Tensor) -> tuple[Tensor, Tensor]:
    per_word = gather_steps(targets, batch.word_first).masked_fill(~batch.word_mask[..., None], UNLABELLED)
    heads = per_word[..., ARC_LENGTH] + torch.arange(per_word.shape[1], device=targets.device)
    return heads.where(per_word[..., ARC_LENGTH] >= 0, UNLABELLED), per_word[..., LABEL]


def _summed_loss(logits: Tensor, answers: Tensor) -> Tensor:
    return functional.cross_entropy(
        logits.flatten(0, 1).float(), answers.flatten(), ignore_index=UNLABELLED, reduction="sum"
    )


def label_loss(heads: Heads, states: States, batch: Batch, targets: Tensor, crf: Crf) -> Tensor:
    """The loss per word on whichever labels each sentence has."""
    gold_heads, labels = _tree_targets(batch, targets)
    scores, ends = heads.arcs(states.words, batch.word_mask)
    label_scores = heads.labels(ends, gold_heads.clamp(min=0))
    loss = _summed_loss(scores, gold_heads) + 0.5 * _summed_loss(label_scores, labels)

    names, tags, cues = heads.names(states.morphemes), targets[..., NAME_TAG], targets[..., CUES:]
    if (named := tags[:, 0] >= 0).any():
        loss = loss + crf.loss(names[named], tags[named].clamp(min=0), batch.mask[named])
    cue_loss = functional.binary_cross_entropy_with_logits(
        heads.cues(states.morphemes).float(), cues.clamp(min=0).float(), (cues >= 0).float(), reduction="sum"
    )
    return (loss + 0.4 * cue_loss) / batch.word_mask.sum()


def _in_ud(targets: Tensor) -> Tensor:
    return targets[:, 0, LABEL] >= len(SEJONG_LABELS)


def fit_encoder(
    encoder: Encoder,
    batches: Batches,
    report: Callable[[], str],
    steps: int,
    regime: Regime,
    teacher: Teacher | None,
) -> None:
    """UD's trees get heads of their own, which are then thrown away."""
    sizes = encoder.sizes
    ud_heads = Heads(sizes.morpheme_state, 2 * sizes.hidden, sizes.arc, len(SEJONG_LABELS + UD_LABELS))
    ud_heads.to(encoder.heads.arc_distance.device)

    def loss_at(step: int) -> Tensor:
        batch, targets = next(batches)
        states, in_ud = encoder(with_noise(batch, regime.noise)), _in_ud(targets)[:, None, None]
        own = label_loss(encoder.heads, states, batch, targets.masked_fill(in_ud, UNLABELLED), encoder.crf)
        if teacher:
            own = own + regime.teaching * teacher.loss(states, batch, targets)
        return own + 0.5 * label_loss(
            ud_heads, states, batch, targets.masked_fill(~in_ud, UNLABELLED), encoder.crf
        )

    set_dropout(encoder, regime.dropout)
    parameters = [*encoder.parameters(), *ud_heads.parameters()]
    optimiser = torch.optim.AdamW(parameters, regime.rate, (0.9, 0.98), weight_decay=0.05, fused=True)
    optimise("encoder", encoder, optimiser, steps, loss_at, report)


def dev_scores(network: Encoder, dev: Mapping[str, Corpus]) -> str:
    """Macro F1 of names over morphemes, and attachment scores."""
    device = network.heads.arc_distance.device
    names, arcs = np.zeros((len(NAME_TYPES), 2)), np.zeros(3)
    for kind, corpus in dev.items():
        for chosen in length_batches(corpus.sentences.lengths, 16_000, max_spread=3):
            batch, targets = _with_targets(corpus, chosen, device)
            states = network(batch)
            if kind == "names":
                found = network.crf.decode(network.heads.names(states.morphemes), batch.mask)
                spans = [set(bio_spans(t[batch.mask].cpu())) for t in (found, targets[..., NAME_TAG])]
                for span in (*spans[0], *spans[1]):
                    names[span[2]] += span in spans[0] and span in spans[1], 1
            else:
                gold_heads, labels = _tree_targets(batch, targets)
                scores, ends = network.heads.arcs(states.words, batch.word_mask)
                heads = projective_heads(scores)
                attached = heads == gold_heads
                labelled = attached & (network.heads.labels(ends, heads).argmax(-1) == labels)
                arcs += [int(count.sum()) for count in (attached, labelled, labels >= 0)]
    f1, (uas, las) = (100 * names[:, 0] / names[:, 1].clip(1)).mean(), 100 * arcs[:2] / max(arcs[2], 1)
    return (f"names {f1:.1f} " if "names" in dev else "") + (
        f"UAS {uas:.1f} LAS {las:.1f}" if arcs[2] else ""
    )
