"""Chooses where a network runs."""

import torch

from korcoref_core.errors import UsageError


def torch_device(name: str) -> torch.device:
    """The named device. One that is missing is an error, never a silent fall back to the CPU."""
    try:
        device = torch.device(name)
        torch.empty(1, device=device)
    except (RuntimeError, AssertionError) as error:
        raise UsageError(f"device {name!r} is not available: {str(error).splitlines()[0]}") from error
    return device
