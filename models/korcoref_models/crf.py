"""A linear-chain CRF, shared by spacing, chunks, names and mentions, and the BIO tags that it decodes."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn

FORBIDDEN = -1e4


class Crf(nn.Module):
    """Emissions are (batch, time, tags), padded on the right; `mask` is true on real steps."""

    penalty: Tensor
    start_penalty: Tensor

    def __init__(self, n_tags: int, *, bio: bool = False) -> None:
        """With `bio`, tags are numbered as `bio_tags` does, and I never follows O or another type."""
        super().__init__()
        self.transitions = nn.Parameter(torch.zeros(n_tags, n_tags))  # from, to
        tags = torch.arange(n_tags)
        inside = (tags > 0) & (tags % 2 == 0) & bio
        continues = (tags[:, None] == tags) | (tags[:, None] == tags - 1)
        self.register_buffer("penalty", (inside & ~continues) * FORBIDDEN, persistent=False)
        self.register_buffer("start_penalty", inside * FORBIDDEN, persistent=False)

    def loss(self, emissions: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """The negative log likelihood, summed over the batch."""
        emissions = emissions.float()
        transitions = self.transitions + self.penalty
        gold = (emissions.gather(2, tags[..., None]).squeeze(2) * mask).sum()
        gold = gold + (transitions[tags[:, :-1], tags[:, 1:]] * mask[:, 1:]).sum()
        first, *rest = emissions.unbind(1)
        alpha = first + self.start_penalty
        for emission, real in zip(rest, mask.unbind(1)[1:]):
            alpha = torch.where(
                real[:, None], (alpha[..., None] + transitions).logsumexp(1) + emission, alpha
            )
        return alpha.logsumexp(1).sum() - gold

    @torch.no_grad()
    def decode(self, emissions: Tensor, mask: Tensor) -> Tensor:
        """The best tags, (batch, time), by Viterbi. Padding gets tag 0."""
        transitions = self.transitions + self.penalty
        steps = emissions.float().permute(1, 2, 0).contiguous()  # the batch last, so that maxima vectorise
        scores = [steps[0] + self.start_penalty[:, None]]
        for emission in steps[1:]:
            scores.append((scores[-1][:, None] + transitions[..., None]).amax(0) + emission)
        tag = scores[-1].argmax(0)
        path = [tag]
        for score, next_is_real in zip(scores[-2::-1], mask.unbind(1)[:0:-1]):
            tag = (score + transitions[:, tag] * next_is_real).max(0).indices
            path.append(tag)
        return torch.stack(path[::-1], 1) * mask


def bio_tags(length: int, spans: Iterable[tuple[int, int, int]]) -> list[int]:
    """Tags for (first, last, type) spans: 0 is O, 2t + 1 is B of type t, and 2t + 2 is its I."""
    tags = [0] * length
    for first, last, kind in spans:
        if not any(tags[first : last + 1]):
            tags[first : last + 1] = [2 * kind + 1] + [2 * kind + 2] * (last - first)
    return tags


def bio_spans(tags: Sequence[int] | Tensor) -> list[tuple[int, int, int]]:
    """The inverse of `bio_tags`."""
    tags = torch.as_tensor(tags, dtype=torch.long)
    inside = (tags > 0) & (tags % 2 == 0)
    firsts = (tags % 2 == 1).nonzero()[:, 0]
    lasts = ((tags > 0) & ~torch.cat([inside[1:], inside.new_zeros(1)])).nonzero()[:, 0]
    return list(zip(firsts.tolist(), lasts.tolist(), (tags[firsts] // 2).tolist()))
