"""Pretrains the teacher to guess hidden morphemes."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from korcoref_models.analysis.features import (
    COLUMN_SIZES,
    FIRST_SYLLABLE,
    LAST_SYLLABLE,
    MORPHEME,
    TAG,
    TITLE,
)
from korcoref_models.training.analysis.teacher import Teacher, hide
from korcoref_models.training.loop import optimise

_WINDOW = 128
_HIDDEN_SHARE = 0.25
_GUESSED_COLUMNS = [TAG, FIRST_SYLLABLE, LAST_SYLLABLE, TITLE]


def pretrain(teacher: Teacher, rows: Tensor, steps: int, batch_morphemes: int) -> None:
    device, sizes = rows.device, teacher.sizes
    # Rounded up, since matrix products are much faster on multiples of 8.
    widths = [
        (w + 7) // 8 * 8 for w in (sizes.learnt_morphemes, *(COLUMN_SIZES[c - 1] for c in _GUESSED_COLUMNS))
    ]
    narrow = nn.Sequential(nn.Linear(sizes.hidden, 256), nn.GELU(), nn.LayerNorm(256)).to(device)
    guessers = nn.ModuleList(nn.Linear(256, width) for width in widths).to(device)
    window = torch.arange(min(_WINDOW, len(rows) - 1), device=device)
    n_windows = max(batch_morphemes // _WINDOW, 1)

    def loss_at(step: int) -> Tensor:
        windows = rows[torch.randint(len(rows) - len(window), (n_windows, 1), device=device) + window]
        # Pairs are hidden together at times, since a particle alone is too easy to guess.
        noise = torch.rand(windows.shape[:2], device=device)
        noise = torch.minimum(noise, 2 * noise.roll(1, 1)).flatten()
        chosen = noise.argsort()[: int(len(noise) * _HIDDEN_SHARE)]
        hidden = torch.zeros_like(noise, dtype=torch.bool).index_fill_(
            0, chosen[: len(chosen) * 9 // 10], True
        )
        truth = windows.flatten(0, 1)[chosen].long()
        answers = [
            teacher.embed.learnt_row[truth[:, MORPHEME]].long(),
            *(truth[:, c] for c in _GUESSED_COLUMNS),
        ]
        with torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda"):
            top = teacher.layers(hide(windows, hidden.view(windows.shape[:2])), None)[-1]
            states = narrow(teacher.norm(top.flatten(0, 1)[chosen]))
            losses = [functional.cross_entropy(g(states), answer) for g, answer in zip(guessers, answers)]
        return losses[0] + 0.25 * torch.stack(losses[1:]).sum()

    matrices = [p for p in teacher.blocks.parameters() if p.dim() == 2]
    rest = [
        p for m in (teacher, narrow, guessers) for p in m.parameters() if all(p is not q for q in matrices)
    ]
    optimisers = [
        torch.optim.Muon(matrices, 2e-3, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(rest, 2e-3, (0.9, 0.98), weight_decay=0.02, fused=True),
    ]
    blocks = teacher.blocks
    if device.type == "cuda":
        teacher.blocks = nn.ModuleList(torch.compile(block, dynamic=False) for block in blocks)  # type: ignore[misc]
    optimise("pretraining", teacher, optimisers, steps, loss_at)
    teacher.blocks = blocks
