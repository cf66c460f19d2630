"""The encoder, and the heads that read its states."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from korcoref_models.analysis.batch import Batch
from korcoref_models.analysis.features import COLUMN_SIZES, MORPHEME
from korcoref_models.bilstm import BiLstm, gather_steps
from korcoref_models.crf import FORBIDDEN, Crf
from korcoref_models.model_folder import load_part, save_part
from korcoref_models.vectors import load_vectors

NAME_TYPES = ("PS", "LC", "OG", "DT", "TI", "QT")
N_NAME_TAGS = 1 + 2 * len(NAME_TYPES)
# Logits per morpheme that say where mentions lie: of any entity, of one that recurs, and of a character.
MENTION_CUES = ("start", "end", "recurring_end", "character_start", "character_end")
_FARTHEST_ARC = 15


class MorphemeEmbedding(nn.Module):
    """Kiwi's vector, a learnt one for the commonest morphemes, and one for each other column."""

    vectors: Tensor
    learnt_row: Tensor
    column_offsets: Tensor

    def __init__(self, vectors: Tensor, n_learnt: int, size: int) -> None:
        super().__init__()
        self.register_buffer("vectors", vectors, persistent=False)
        self.register_buffer("learnt_row", torch.zeros(len(vectors), dtype=torch.int32))
        offsets = torch.tensor([0, *COLUMN_SIZES[:-1]]).cumsum(0).int()
        self.register_buffer("column_offsets", offsets, persistent=False)
        self.project = nn.Linear(vectors.shape[1], size)
        self.learnt = nn.Parameter(torch.zeros(n_learnt, size))
        self.columns = nn.Parameter(torch.randn(sum(COLUMN_SIZES), size) * 0.1)

    def choose_learnt(self, counts: Tensor) -> None:
        """Gives rows to the commonest morphemes. All others share row 0."""
        common = counts[1:].argsort(descending=True, stable=True)[: len(self.learnt) - 1] + 1
        self.learnt_row[common] = torch.arange(1, len(common) + 1).to(self.learnt_row)

    def forward(self, rows: Tensor) -> Tensor:
        flat = rows.flatten(0, 1)
        morphemes = flat[:, MORPHEME].contiguous()
        summed = (
            self.project(functional.embedding(morphemes, self.vectors))
            + functional.embedding(self.learnt_row[morphemes], self.learnt)
            + functional.embedding_bag(flat[:, 1:] + self.column_offsets, self.columns, mode="sum")
        )
        return summed.view(*rows.shape[:2], -1)


class States(NamedTuple):
    morphemes: Tensor
    words: Tensor


class Heads(nn.Module):
    """Names and mention cues per morpheme; a biaffine arc and a label per word."""

    def __init__(self, morpheme_size: int, word_size: int, arc_size: int, n_labels: int) -> None:
        super().__init__()
        self.names = nn.Linear(morpheme_size, N_NAME_TAGS)
        self.cues = nn.Linear(morpheme_size, len(MENTION_CUES))
        self.arc_ends = nn.Linear(word_size, 2 * arc_size)
        self.arc_form = nn.Linear(arc_size, arc_size)
        self.arc_distance = nn.Parameter(torch.zeros(_FARTHEST_ARC + 1))
        self.label = nn.Sequential(
            nn.Linear(2 * arc_size, arc_size), nn.ReLU(), nn.Linear(arc_size, n_labels)
        )

    def arcs(self, words: Tensor, word_mask: Tensor) -> tuple[Tensor, Tensor]:
        """Scores (sentence, word, its head), and the states that `labels` needs. A root heads itself."""
        ends = functional.leaky_relu(self.arc_ends(words), 0.1)
        dependents, heads = ends.chunk(2, -1)
        steps = torch.arange(words.shape[1], device=words.device)
        distance = steps - steps[:, None]
        scores = self.arc_form(dependents) @ heads.transpose(1, 2) * heads.shape[-1] ** -0.5
        scores = scores.float() + self.arc_distance[distance.clamp(0, _FARTHEST_ARC)]
        is_root = steps == word_mask.sum(1, keepdim=True) - 1
        allowed = ((distance > 0) & word_mask[:, None]) | ((distance == 0) & is_root[..., None])
        return scores.masked_fill(~allowed, FORBIDDEN), ends

    def labels(self, ends: Tensor, chosen_heads: Tensor) -> Tensor:
        dependents, heads = ends.chunk(2, -1)
        return self.label(torch.cat([dependents, gather_steps(heads, chosen_heads)], -1))


@dataclass(frozen=True)
class EncoderSizes:
    learnt_morphemes: int = 8000
    embedding: int = 96
    hidden: int = 128
    word_layers: int = 2
    morpheme_state: int = 96
    arc: int = 96


class Encoder(nn.Module):
    """One Bi-LSTM over morphemes, then the rest over words, which are 2.3 times fewer."""

    def __init__(self, vectors: Tensor, labels: Sequence[str], sizes: EncoderSizes) -> None:
        super().__init__()
        self.labels, self.sizes = list(labels), sizes
        both = 2 * sizes.hidden
        self.embed = MorphemeEmbedding(vectors, sizes.learnt_morphemes, sizes.embedding)
        self.over_morphemes = BiLstm(sizes.embedding, sizes.hidden)
        self.over_words = nn.ModuleList(BiLstm(both, sizes.hidden) for _ in range(sizes.word_layers))
        self.from_ahead = nn.Linear(sizes.hidden, sizes.morpheme_state)
        self.from_back = nn.Linear(sizes.hidden, sizes.morpheme_state, bias=False)
        self.from_word = nn.Linear(both, sizes.morpheme_state, bias=False)
        self.heads = Heads(sizes.morpheme_state, both, sizes.arc, len(labels))
        self.crf = Crf(N_NAME_TAGS, bio=True)
        self.dropout = nn.Dropout(0.0)

    def forward(self, batch: Batch) -> States:
        local, words = self.read_morphemes(batch)
        words = self.read_words(words, batch.word_mask)
        return States(functional.relu(local + gather_steps(self.from_word(words), batch.word_of)), words)

    def read_morphemes(self, batch: Batch) -> States:
        """What each morpheme knows before the word layers have run, and those layers' input."""
        ahead, back = self.over_morphemes(self.dropout(self.embed(batch.rows)), batch.mask)
        words = torch.cat([gather_steps(ahead, batch.word_last), gather_steps(back, batch.word_first)], -1)
        return States(self.from_ahead(ahead) + self.from_back(back), words)

    def read_words(self, words: Tensor, mask: Tensor) -> Tensor:
        for layer in self.over_words:
            words = words + torch.cat(layer(self.dropout(words), mask), -1)
        return self.dropout(words)

    def save(self, folder: str) -> None:
        save_part(folder, "encoder", self.state_dict(), {"labels": self.labels, "sizes": asdict(self.sizes)})

    @classmethod
    def load(cls, folder: str | None) -> "Encoder":
        tensors, settings = load_part(folder, "encoder")
        encoder = cls(load_vectors(folder).table, settings["labels"], EncoderSizes(**settings["sizes"]))
        encoder.load_state_dict(tensors)
        return encoder.eval()


def projective_heads(scores: Tensor) -> Tensor:
    """Each word's best head, from the right, among those whose arc crosses no other."""
    hidden = torch.zeros_like(scores[:, 0])
    steps = torch.arange(scores.shape[1], device=scores.device)
    heads = []
    for word in reversed(range(scores.shape[1])):
        heads.append((scores[:, word] + hidden).max(1).indices)
        hidden.masked_fill_((steps > word) & (steps < heads[-1][:, None]), 2 * FORBIDDEN)
    return torch.stack(heads[::-1], 1)
