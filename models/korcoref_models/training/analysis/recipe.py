"""From labelled files to an encoder."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch

from korcoref_core.errors import UsageError
from korcoref_models.analysis.features import MORPHEME, Featurizer
from korcoref_models.analysis.network import Encoder, EncoderSizes
from korcoref_models.devices import torch_device
from korcoref_models.model_folder import complete_folder
from korcoref_models.training.analysis.corpus import LABEL, SEJONG_LABELS, Corpus, prepare
from korcoref_models.training.analysis.narrowing import narrowed
from korcoref_models.training.analysis.self_training import Teacher
from korcoref_models.training.analysis.supervision import Regime, dev_scores, draw_batches, fit_encoder

Files = Mapping[str, Sequence[str]]  # by the kinds of `corpus.READERS`

_BATCH_MORPHEMES = 2000
_FROM_SCRATCH = Regime(
    {"names": 0.42, "trees": 0.07, "ud": 0.36, "mentions": 0.05, "characters": 0.1},
    rate=4e-3,
    noise=0.05,
    dropout=0.25,
)
_SELF_TRAINING = Regime(
    {"names": 0.33, "trees": 0.06, "ud": 0.36, "mentions": 0.02, "characters": 0.06, "text": 0.17},
    rate=3e-3, noise=0.08, dropout=0.25, teaching=0.4,
)  # fmt: skip
_DISTILLATION = Regime(
    {"names": 0.4, "trees": 0.03, "ud": 0.27, "mentions": 0.01, "characters": 0.06, "text": 0.23},
    rate=2e-3, noise=0.04, dropout=0.1, teaching=1.0,
)  # fmt: skip


def _corpora(files: Files, featurizer: Featurizer) -> dict[str, Corpus]:
    parts: dict[str, list[Corpus]] = {}
    for kind, paths in files.items():
        for path in paths:
            corpus = prepare(kind, path, featurizer)
            in_ud = corpus.targets[:, LABEL].max() >= len(SEJONG_LABELS)
            parts.setdefault("ud" if in_ud else kind, []).append(corpus)
    return {kind: Corpus.concatenate(corpora) for kind, corpora in parts.items()}


def train_encoder(
    files: Files,
    dev_files: Files,
    *,
    model: str | None,
    output: str,
    fine_tune: bool,
    hidden: int | None,
    steps: int,
    seed: int,
    device: str,
) -> None:
    """A new encoder from labels alone, or that of `model`, self-trained or distilled into `hidden` units."""
    if not fine_tune and not all(files[kind] for kind in ("names", "trees", "mentions")):
        raise UsageError("a new encoder needs --names, --trees and --mentions")
    if not fine_tune and files["text"]:
        raise UsageError("--text is for self-training, which goes on from a model: add --fine-tune")
    if not any(files.values()):
        raise UsageError("name at least one file to learn from")
    place, featurizer = torch_device(device), Featurizer.load(model)
    corpora, dev = _corpora(files, featurizer), _corpora(dev_files, featurizer)
    torch.manual_seed(seed)
    if not fine_tune:
        vectors = featurizer.vectors.table
        morphemes = np.concatenate([corpus.sentences.rows[:, MORPHEME] for corpus in corpora.values()])
        encoder = Encoder(vectors, SEJONG_LABELS, EncoderSizes(hidden=hidden or EncoderSizes.hidden))
        encoder.embed.choose_learnt(torch.from_numpy(np.bincount(morphemes, minlength=len(vectors))))
        regime, teacher = _FROM_SCRATCH, None
    elif hidden:
        wider = Encoder.load(model).to(place)
        encoder = narrowed(wider, hidden)
        regime, teacher = _DISTILLATION, Teacher(encoder, wider)
    else:
        encoder = Encoder.load(model).to(place)
        regime, teacher = _SELF_TRAINING, Teacher(encoder)
    mix = [(corpora[kind], share) for kind, share in regime.shares.items() if kind in corpora]
    batches = draw_batches(mix, _BATCH_MORPHEMES, place, seed)
    complete_folder(output, model)

    def checkpoint() -> str:
        encoder.save(output)
        return dev_scores(encoder, dev)

    fit_encoder(encoder.to(place), batches, checkpoint, steps, regime, teacher)
