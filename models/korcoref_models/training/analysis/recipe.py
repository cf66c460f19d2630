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
from korcoref_models.training.analysis.supervision import dev_scores, draw_batches, fit_encoder

Files = Mapping[str, Sequence[str]]  # by the kinds of `corpus.READERS`

_BATCH_MORPHEMES = 2000
# Each kind's share of the sentences drawn, from scratch and in self-training.
_FIRST_SHARES = {"names": 0.42, "trees": 0.07, "ud": 0.36, "mentions": 0.05, "characters": 0.1}
_LATER_SHARES = {"names": 0.33, "trees": 0.06, "ud": 0.36, "mentions": 0.02, "characters": 0.06, "text": 0.17}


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
    steps: int,
    seed: int,
    device: str,
) -> None:
    """A new encoder from labels alone, or that of `model`, taught further with self-training."""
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
        encoder = Encoder(vectors, SEJONG_LABELS, EncoderSizes())
        encoder.embed.choose_learnt(torch.from_numpy(np.bincount(morphemes, minlength=len(vectors))))
    else:
        encoder = Encoder.load(model)
    shares = _FIRST_SHARES if not fine_tune else _LATER_SHARES
    mix = [(corpora[kind], share) for kind, share in shares.items() if kind in corpora]
    batches = draw_batches(mix, _BATCH_MORPHEMES, place, seed)
    complete_folder(output, model)

    def checkpoint() -> str:
        encoder.save(output)
        return dev_scores(encoder, dev)

    fit_encoder(encoder.to(place), batches, checkpoint, steps, self_training=fine_tune)
