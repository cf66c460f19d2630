"""The optimisation loop that the recipes share."""

import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import torch
from torch import Tensor, nn
from tqdm import trange

Batch = TypeVar("Batch")

_WARM_UP = 0.04
_REPORTS = 8


def set_dropout(network: nn.Module, rate: float) -> None:
    for module in network.modules():
        if isinstance(module, nn.Dropout):
            module.p = rate


def optimise(
    name: str,
    network: nn.Module,
    optimiser: torch.optim.Optimizer,
    steps: int,
    loss_at: Callable[[int], Tensor],
    report: Callable[[], str] = str,
) -> None:
    """Warms the learning rate up, then lowers it to nothing. `report` runs now and then, in eval mode."""

    def rate(step: int) -> float:
        return min((step + 1) / (_WARM_UP * steps), 1.0, 1.5 * (1 - step / steps))

    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, rate)
    started, losses = time.perf_counter(), []
    network.train()
    for step in trange(steps, desc=name, disable=None, leave=False):
        loss = loss_at(step)
        loss.backward()
        losses.append(loss.detach())
        nn.utils.clip_grad_norm_([p for g in optimiser.param_groups for p in g["params"]], 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        if (step + 1) * _REPORTS // steps > step * _REPORTS // steps:
            network.eval()
            with torch.no_grad():
                progress = f"{name} {step + 1}/{steps}, {time.perf_counter() - started:.0f} s"
                print(
                    f"{progress}: loss {torch.stack(losses).mean():.3f} {report()}",
                    file=sys.stderr,
                    flush=True,
                )
            losses.clear()
            network.train()
    network.eval()


def fit(name: str, network: nn.Module, losses: Iterator[Tensor], steps: int, peak_rate: float) -> None:
    """Takes a step of AdamW on each loss."""
    optimiser = torch.optim.AdamW(network.parameters(), peak_rate, weight_decay=0.05, fused=True)
    optimise(name, network, optimiser, steps, lambda _: next(losses))


def shuffled_for_ever(batches: Sequence[Batch], seed: int) -> Iterator[Batch]:
    shuffler = random.Random(seed)
    while True:
        yield from shuffler.sample(batches, len(batches))
