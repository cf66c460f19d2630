"""The optimisation loop of the spacing, chunking and stack-pointer recipes."""

import random
import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

import torch
from torch import Tensor, nn
from tqdm import tqdm

Batch = TypeVar("Batch")

_WARMUP_STEPS = 100


def fit(
    network: nn.Module, losses: Iterator[Tensor], steps: int, peak_rate: float, minutes: float | None = None
) -> None:
    """Takes a step on each loss, at a rate that falls to zero at `steps` or `minutes`, whichever is first."""
    optimizer = torch.optim.AdamW(network.parameters(), peak_rate, weight_decay=0.05, fused=True)
    network.train()
    started = time.monotonic()
    for step in tqdm(range(steps), desc="training", mininterval=10):
        progress = max(step / steps, (time.monotonic() - started) / 60 / minutes if minutes else 0)
        if progress >= 1:
            break
        optimizer.param_groups[0]["lr"] = peak_rate * min((step + 1) / _WARMUP_STEPS, 1 - progress)
        next(losses).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
    network.eval()


def shuffled_for_ever(batches: Sequence[Batch], seed: int) -> Iterator[Batch]:
    shuffler = random.Random(seed)
    while True:
        yield from shuffler.sample(batches, len(batches))
