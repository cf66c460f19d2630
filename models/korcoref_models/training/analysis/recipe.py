"""The recipe's three steps, each of which leaves a checkpoint that a rerun takes up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from korcoref_core.errors import UsageError
from korcoref_models.analysis.features import MORPHEME
from korcoref_models.analysis.network import Encoder, EncoderSizes
from korcoref_models.devices import torch_device
from korcoref_models.training.analysis.corpus import LABEL, SEJONG_LABELS, Corpus, prepare
from korcoref_models.training.analysis.distillation import distil
from korcoref_models.training.analysis.pretraining import pretrain
from korcoref_models.training.analysis.supervision import Mix, draw_batches, fit_encoder, fit_teacher
from korcoref_models.training.analysis.teacher import Teacher, TeacherSizes
from korcoref_models.vectors import load_vectors

# Each kind's share of the sentences drawn. Beside Wikipedia, the labelled sentences bring news, reviews and fiction.
_LABEL_SHARES = {"names": 0.42, "trees": 0.07, "ud": 0.36, "mentions": 0.05, "characters": 0.1}
_TEXT_SHARES = {"text": 0.62, "names": 0.2, "trees": 0.01, "ud": 0.14, "characters": 0.03}
_ENCODER_LABEL_SHARES = {"names": 0.75, "trees": 0.25}


@dataclass(frozen=True)
class Recipe:
    files: Mapping[str, Sequence[str]]  # by the kinds of `corpus.READERS`
    dev_files: Mapping[str, Sequence[str]]
    work: Path
    model: str | None
    device: str
    seed: int
    pretraining_steps: int
    label_steps: int
    distillation_steps: int
    batch_morphemes: int


def _corpora(recipe: Recipe, files: Mapping[str, Sequence[str]]) -> dict[str, Corpus]:
    parts: dict[str, list[Corpus]] = {}
    for kind, paths in files.items():
        for path in paths:
            corpus = prepare(kind, path, recipe.model, recipe.work)
            in_ud = corpus.targets[:, LABEL].max() >= len(SEJONG_LABELS)
            parts.setdefault("ud" if in_ud else kind, []).append(corpus)
    return {kind: Corpus.concatenate(corpora) for kind, corpora in parts.items()}


def _mix(corpora: Mapping[str, Corpus], shares: Mapping[str, float]) -> Mix:
    return [(corpora[kind], share) for kind, share in shares.items() if kind in corpora]


def train_encoder(recipe: Recipe) -> Encoder:
    """With unlabelled text, a new encoder from a teacher; without, one from the labels alone."""
    torch.manual_seed(recipe.seed)
    torch.set_float32_matmul_precision("high" if recipe.device != "cpu" else "highest")
    device = torch_device(recipe.device)
    corpora, dev = _corpora(recipe, recipe.files), _corpora(recipe, recipe.dev_files)
    if not corpora.keys() >= {"names", "trees"}:
        raise UsageError("the encoder needs both named entities and trees with Sejong labels")
    vectors = load_vectors(recipe.model).table
    # The labelled files count three times, since they are all the text there is outside Wikipedia.
    rows = np.concatenate(
        [c.sentences.rows for k, c in corpora.items() for _ in range(1 if k == "text" else 3)]
    )
    counts = torch.from_numpy(np.bincount(rows[:, MORPHEME], minlength=len(vectors)))
    batches = draw_batches(_mix(corpora, _LABEL_SHARES), recipe.batch_morphemes, device, recipe.seed)
    encoder = Encoder(vectors, SEJONG_LABELS, EncoderSizes())
    encoder.embed.choose_learnt(counts)
    encoder.to(device)
    if "text" not in corpora:
        fit_encoder(encoder, batches, dev, recipe.label_steps)
        return encoder

    work = str(recipe.work)
    if not (recipe.work / "pretrained.safetensors").exists():
        teacher = Teacher(vectors, TeacherSizes())
        teacher.embed.choose_learnt(counts)
        on_device = torch.from_numpy(rows).to(device)
        pretrain(teacher.to(device), on_device, recipe.pretraining_steps, 4 * recipe.batch_morphemes)
        teacher.save(work, "pretrained")
    if not (recipe.work / "teacher.safetensors").exists():
        teacher = Teacher.load(work, "pretrained", vectors).to(device)
        fit_teacher(teacher, batches, dev, recipe.label_steps)
        teacher.save(work, "teacher")
    teacher = Teacher.load(work, "teacher", vectors).to(device).eval()
    text, labelled = _mix(corpora, _TEXT_SHARES), _mix(corpora, _ENCODER_LABEL_SHARES)
    distil(
        teacher,
        encoder,
        text,
        labelled,
        dev,
        recipe.distillation_steps,
        2 * recipe.batch_morphemes,
        recipe.seed,
    )
    return encoder
