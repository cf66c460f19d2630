"""One tagger for the five architectures: embeddings, a projection over a window, a hidden layer, and tags."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from korcoref_models.bilstm import BiLstm
from korcoref_models.crf import FORBIDDEN, Crf
from korcoref_models.mention_tagging.architectures import ARCHITECTURES

OUTSIDE, BEGIN, INSIDE = range(3)  # as `bio_tags` numbers them
_WINDOW = 7  # three morphemes to each side
_WIDTH = 64
_PROJECTION = 96
_FEATURE_DROPOUT = 0.2


class TaggerNetwork(nn.Module):
    """Rows are (batch, time, column) ids, padded on the right. Column 0 indexes the fixed `vectors`."""

    vectors: Tensor
    offsets: Tensor

    def __init__(self, vectors: Tensor, column_sizes: Sequence[int], architecture: str, hidden: int) -> None:
        super().__init__()
        self.architecture, self.hidden = architecture, hidden
        layer, crf, _ = ARCHITECTURES[architecture]
        self.register_buffer("vectors", vectors, persistent=False)
        self.register_buffer("offsets", torch.tensor([0, *column_sizes[:-1]]).cumsum(0), persistent=False)
        self.word = nn.Linear(vectors.shape[1], _WIDTH)
        self.features = nn.EmbeddingBag(sum(column_sizes), _WIDTH, mode="sum")
        nn.init.normal_(self.features.weight, std=0.01)
        self.projection = nn.Linear(_WINDOW * _WIDTH, _PROJECTION)
        self.input_dropout, self.hidden_dropout = nn.Dropout(0.3), nn.Dropout(0.5)
        self.layer = {
            "feed-forward": lambda: nn.Sequential(nn.Linear(_PROJECTION, hidden), nn.ReLU()),
            "rnn": lambda: nn.RNN(_PROJECTION, hidden, batch_first=True),
            "lstm": lambda: nn.LSTM(_PROJECTION, hidden, batch_first=True),
            "bilstm": lambda: BiLstm(_PROJECTION, hidden),
        }[layer]()
        self.output = nn.Linear(hidden * (2 if layer == "bilstm" else 1), 3)
        self.crf = Crf(3, bio=True) if crf else None

    def forward(self, rows: Tensor, mask: Tensor) -> Tensor:
        """The score of each tag."""
        ids = (rows[..., 1:] + self.offsets).flatten(0, 1)
        kept = None
        if self.training:
            kept = nn.functional.dropout(torch.ones_like(ids, dtype=torch.float), _FEATURE_DROPOUT)
        embedded = self.features(ids, per_sample_weights=kept).unflatten(0, mask.shape)
        embedded = embedded + self.word(self.input_dropout(self.vectors[rows[..., 0]]))
        embedded = self.input_dropout(embedded) * mask[..., None]
        padded = nn.functional.pad(embedded, (0, 0, _WINDOW // 2, _WINDOW // 2))
        windows = torch.cat([padded[:, at : at + mask.shape[1]] for at in range(_WINDOW)], 2)
        projected = self.input_dropout(self.projection(windows).relu())
        if isinstance(self.layer, BiLstm):
            states = torch.cat(self.layer(projected, mask), 2)
        elif isinstance(self.layer, nn.RNNBase):
            states = self.layer(projected)[0]
        else:
            states = self.layer(projected)
        return self.output(self.hidden_dropout(states))

    def loss(self, rows: Tensor, mask: Tensor, allowed: Tensor) -> Tensor:
        """The negative log probability that every morpheme has one of its `allowed` tags, summed."""
        scores = self(rows, mask)
        limited = scores.masked_fill(~allowed, FORBIDDEN)
        if self.crf is None:
            return ((scores.logsumexp(2) - limited.logsumexp(2)) * mask).sum()
        tags = allowed.byte().argmax(2)
        loss = self.crf.loss(scores, tags, mask)
        # Both losses count from the same allowed path, which cancels.
        return loss - self.crf.loss(limited, tags, mask) if (allowed.sum(2) > 1).any() else loss

    def decode(self, rows: Tensor, mask: Tensor) -> Tensor:
        """The best tags. Without a CRF, an I that continues nothing becomes a B."""
        scores = self(rows, mask)
        if self.crf is not None:
            return self.crf.decode(scores, mask)
        tags = scores.argmax(2) * mask
        before = nn.functional.pad(tags[:, :-1], (1, 0))
        return tags.masked_fill((tags == INSIDE) & (before == OUTSIDE), BEGIN)
