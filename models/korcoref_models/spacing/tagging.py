"""Runs a tagger over characters."""

import numpy as np
import torch

from korcoref_models.devices import torch_device
from korcoref_models.model_folder import load_part
from korcoref_models.spacing.characters import Characters, Flags, Windows
from korcoref_models.spacing.networks import Shape, Tagger, build_tagger, emissions

_BATCH_CELLS = 8192


@torch.inference_mode()
def word_starts(tagger: Tagger, characters: Characters, windows: Windows, bias: np.ndarray) -> Flags:
    """Which characters should follow a space. `bias` is added to their scores for B."""
    device = tagger.symbol_of.device
    starts = characters.spaced.copy()
    for batch, cells, real in windows.batches(np.arange(len(windows.starts)), _BATCH_CELLS):
        # What precedes a window's first character is hidden from the tagger, as it was in training.
        gaps = real & (cells > windows.starts[batch, None])
        codes, spaced, biases, mask = (
            torch.from_numpy(array).to(device)
            for array in (characters.codes[cells], characters.spaced[cells] & gaps, bias[cells], gaps)
        )
        scores = tagger(tagger.symbol_of[codes], spaced, codes.new_zeros(len(batch))) + biases
        tags = tagger.crf.decode(emissions(scores[:, 2:]), mask[:, 2:]).bool().cpu().numpy()
        decided = gaps & (cells >= windows.decided_starts[batch, None])
        decided &= cells < windows.decided_ends[batch, None]
        starts[cells[decided]] = tags[decided[:, 2:]]
    return starts


def load_tagger(model: str | None, device: str) -> Tagger:
    tensors, shape = load_part(model, "spacing")
    del tensors["space_odds"]
    tagger = build_tagger(Shape(**shape), model)
    tagger.load_state_dict(tensors)
    return tagger.to(torch_device(device)).eval()
