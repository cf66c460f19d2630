"""A bidirectional LSTM that padding cannot reach."""

import torch
from torch import Tensor, nn


def gather_steps(states: Tensor, steps: Tensor) -> Tensor:
    """`states[b, steps[b, i]]` for every b and i."""
    batch, time, size = states.shape
    rows = steps + time * torch.arange(batch, device=steps.device)[:, None]
    return states.reshape(-1, size).index_select(0, rows.flatten()).view(batch, -1, size)


class BiLstm(nn.Module):
    """Reverses each sequence by its own length. Packed sequences would miss the CPU's fast kernel."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(inputs, hidden, batch_first=True)
        self.back = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, inputs: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """The left-to-right states and the right-to-left ones."""
        steps = torch.arange(mask.shape[1], device=mask.device)
        mirror = torch.where(mask, mask.sum(1, keepdim=True) - 1 - steps, steps)
        return self.ahead(inputs)[0], gather_steps(self.back(gather_steps(inputs, mirror))[0], mirror)
