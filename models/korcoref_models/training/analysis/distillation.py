"""Trains the encoder to answer as the teacher does."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from korcoref_models.analysis.network import Encoder
from korcoref_models.bilstm import gather_steps
from korcoref_models.training.analysis.corpus import Corpus
from korcoref_models.training.analysis.supervision import (
    Mix,
    dev_scores,
    draw_batches,
    label_loss,
    with_noise,
)
from korcoref_models.training.analysis.teacher import Teacher
from korcoref_models.training.loop import optimise, set_dropout

_LABELLED_EVERY = 25  # steps; the CRF's transitions learn only from labels
_TEMPERATURE = 2.0  # a fine-tuned teacher is too sure of itself


def _disagreement(logits: Tensor, taught: Tensor, mask: Tensor) -> Tensor:
    taught = (taught.float() / _TEMPERATURE).softmax(-1)
    return -((taught * logits.float().log_softmax(-1)).sum(-1) * mask).sum()


def distil(
    teacher: Teacher,
    encoder: Encoder,
    text: Mix,
    labelled: Mix,
    dev: Mapping[str, Corpus],
    steps: int,
    morphemes: int,
    seed: int,
) -> None:
    device = encoder.heads.arc_distance.device
    texts = draw_batches(text, morphemes, device, seed)
    labels = draw_batches(labelled, morphemes // 4, device, seed)
    # Imitating the teacher's middle layer keeps meaning in the states that no head asks for yet.
    imitate = nn.Linear(2 * encoder.sizes.hidden, teacher.sizes.hidden).to(device)

    def loss_at(step: int) -> Tensor:
        batch = with_noise(next(texts)[0], 0.02)
        with torch.no_grad(), torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda"):
            layers = teacher.layers(batch.rows, batch.mask)
            taught = teacher.states(batch, layers[-1])
            taught_arcs, ends = teacher.heads.arcs(taught.words, batch.word_mask)
            heads = taught_arcs.argmax(-1)
            taught_labels = teacher.heads.labels(ends, heads)[..., : len(encoder.labels)]
            taught_names = teacher.heads.names(taught.morphemes)
            taught_cues = (teacher.heads.cues(taught.morphemes).float() / _TEMPERATURE).sigmoid()
            meaning = gather_steps(layers[len(layers) // 2], batch.word_first)
            meaning = meaning - meaning.mean((0, 1))
        states = encoder(batch)
        arcs, ends = encoder.heads.arcs(states.words, batch.word_mask)
        cues = encoder.heads.cues(states.morphemes)
        loss = (
            _disagreement(arcs, taught_arcs, batch.word_mask)
            + 0.5 * _disagreement(encoder.heads.labels(ends, heads), taught_labels, batch.word_mask)
            + _disagreement(encoder.heads.names(states.morphemes), taught_names, batch.mask)
            + 0.4
            * functional.binary_cross_entropy_with_logits(
                cues, taught_cues, batch.mask[..., None], reduction="sum"
            )
            - 0.5 * (functional.cosine_similarity(imitate(states.words), meaning, -1) * batch.word_mask).sum()
        ) / batch.word_mask.sum()
        if labelled and step % _LABELLED_EVERY == 0:
            batch, targets = next(labels)
            loss = loss + 0.3 * label_loss(
                encoder.heads, encoder(with_noise(batch, 0.05)), batch, targets, encoder.crf
            )
        return loss

    set_dropout(encoder, 0.03)
    parameters = [*encoder.parameters(), *imitate.parameters()]
    optimiser = torch.optim.AdamW(parameters, 5e-3, (0.9, 0.98), weight_decay=0.02, fused=True)
    optimise("distillation", encoder, [optimiser], steps, loss_at, lambda: dev_scores(encoder, dev))
