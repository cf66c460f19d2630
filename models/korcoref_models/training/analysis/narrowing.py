"""A narrower copy of an encoder, as the start of a student."""

from dataclasses import replace

from torch import Tensor

from korcoref_core.errors import UsageError
from korcoref_models.analysis.network import Encoder


def narrowed(teacher: Encoder, hidden: int) -> Encoder:
    """Keeps the first `hidden` units of every LSTM. Dropout has made them all about equally useful."""
    wide = teacher.sizes.hidden
    if hidden > wide:
        raise UsageError(f"--hidden must be at most the model's {wide} when fine-tuning")
    student = Encoder(teacher.embed.vectors, teacher.labels, replace(teacher.sizes, hidden=hidden))

    def cut(weights: Tensor, like: Tensor) -> Tensor:
        for axis, size in enumerate(like.shape):
            if weights.shape[axis] != size:  # a block of units for each gate or direction
                weights = (
                    weights.unflatten(axis, (-1, wide)).narrow(axis + 1, 0, hidden).flatten(axis, axis + 1)
                )
        return weights

    learnt = teacher.state_dict()
    student.load_state_dict({name: cut(learnt[name], like) for name, like in student.state_dict().items()})
    return student
