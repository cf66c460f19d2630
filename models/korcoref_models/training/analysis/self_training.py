"""On noisy input, the encoder learns to answer as a teacher does on clean input."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from korcoref_models.analysis.batch import Batch
from korcoref_models.analysis.network import Encoder, States
from korcoref_models.training.analysis.corpus import CUES, LABEL, NAME_TAG, SEJONG_LABELS

_DECAY = 0.998
_SHARPENING = 1.3


def _disagreement(logits: Tensor, taught: Tensor, mask: Tensor) -> Tensor:
    return -(((taught * _SHARPENING).softmax(-1) * logits.log_softmax(-1)).sum(-1) * mask).sum()


class Teacher:
    """A wider encoder to distil, or else the student's own running average."""

    def __init__(self, student: Encoder, wider: Encoder | None = None) -> None:
        self._student = student
        self._source = wider or AveragedModel(student, multi_avg_fn=get_ema_multi_avg_fn(_DECAY)).eval()

    def loss(self, states: States, batch: Batch, targets: Tensor) -> Tensor:
        """The loss per word on whichever labels each sentence lacks."""
        teacher: nn.Module = self._source
        if isinstance(teacher, AveragedModel):
            teacher.update_parameters(self._student)
            teacher = teacher.module
        heads = self._student.heads
        assert isinstance(teacher, Encoder)
        with torch.no_grad():
            taught = teacher(batch)
            taught_arcs, ends = teacher.heads.arcs(taught.words, batch.word_mask)
            chosen = taught_arcs.argmax(-1)
            taught_labels = teacher.heads.labels(ends, chosen)
            tags = teacher.crf.decode(teacher.heads.names(taught.morphemes), batch.mask)
            taught_cues = teacher.heads.cues(taught.morphemes).sigmoid()

        first_label = targets[:, :1, LABEL]
        unparsed = batch.word_mask & ((first_label < 0) | (first_label >= len(SEJONG_LABELS)))
        arcs, ends = heads.arcs(states.words, batch.word_mask)
        loss = _disagreement(arcs, taught_arcs, unparsed)
        loss = loss + 0.5 * _disagreement(heads.labels(ends, chosen), taught_labels, unparsed)
        if (unnamed := targets[:, 0, NAME_TAG] < 0).any():
            names = heads.names(states.morphemes[unnamed])
            loss = loss + 0.5 * self._student.crf.loss(names, tags[unnamed], batch.mask[unnamed])
        uncued = (targets[..., CUES:] < 0) & batch.mask[..., None]
        cue_loss = functional.binary_cross_entropy_with_logits(
            heads.cues(states.morphemes), taught_cues, uncued.float(), reduction="sum"
        )
        return (loss + 0.2 * cue_loss) / batch.word_mask.sum()
