"""A transformer over morphemes. It is too slow to ship, so it only teaches the encoder."""

from dataclasses import asdict, dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from korcoref_models.analysis.batch import Batch
from korcoref_models.analysis.features import SHAPE
from korcoref_models.analysis.network import Heads, MorphemeEmbedding, States
from korcoref_models.bilstm import gather_steps
from korcoref_models.model_folder import load_part, save_part
from korcoref_models.training.analysis.corpus import SEJONG_LABELS, UD_LABELS

_HEAD_SIZE = 64


@dataclass(frozen=True)
class TeacherSizes:
    learnt_morphemes: int = 20_000
    embedding: int = 192
    hidden: int = 512
    layers: int = 8


def hide(rows: Tensor, hidden: Tensor) -> Tensor:
    """The rows with all but the word boundary blanked where `hidden` is true."""
    blank = torch.zeros_like(rows)
    blank[..., SHAPE] = rows[..., SHAPE] & 1
    return torch.where(hidden[..., None], blank, rows)


class Block(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(size) for _ in range(2))
        self.attention_in = nn.Linear(size, 3 * size, bias=False)
        self.attention_out = nn.Linear(size, size, bias=False)
        self.expand = nn.Linear(size, 3 * size, bias=False)
        self.contract = nn.Linear(3 * size, size, bias=False)
        self.dropout = nn.Dropout(0.0)
        nn.init.zeros_(self.attention_out.weight)
        nn.init.zeros_(self.contract.weight)

    def forward(self, states: Tensor, cos: Tensor, sin: Tensor, mask: Tensor | None) -> Tensor:
        mixed = self.attention_in(self.norms[0](states)).unflatten(-1, (3, -1, _HEAD_SIZE))
        low, high = mixed[:, :, :2].chunk(2, -1)
        rotated = torch.cat([low * cos - high * sin, low * sin + high * cos], -1).to(mixed.dtype)
        query, key, value = (part.transpose(1, 2) for part in (*rotated.unbind(2), mixed[:, :, 2]))
        attended = functional.scaled_dot_product_attention(query, key, value, mask)
        states = states + self.dropout(self.attention_out(attended.transpose(1, 2).flatten(2)))
        return states + self.dropout(self.contract(functional.gelu(self.expand(self.norms[1](states)))))


class Teacher(nn.Module):
    def __init__(self, vectors: Tensor, sizes: TeacherSizes) -> None:
        super().__init__()
        self.sizes = sizes
        self.embed = MorphemeEmbedding(vectors, sizes.learnt_morphemes, sizes.embedding)
        self.widen = nn.Linear(3 * sizes.embedding, sizes.hidden)
        self.blocks = nn.ModuleList(Block(sizes.hidden) for _ in range(sizes.layers))
        self.norm = nn.LayerNorm(sizes.hidden)
        # UD's trees differ from Sejong's, so the parser is told which kind it is to draw.
        self.in_ud = nn.Parameter(torch.randn(sizes.hidden) * 0.3)
        self.over_word = nn.Linear(2 * sizes.hidden, sizes.hidden)
        self.heads = Heads(sizes.hidden, sizes.hidden, 256, len(SEJONG_LABELS + UD_LABELS))
        self.dropout = nn.Dropout(0.0)

    def layers(self, rows: Tensor, mask: Tensor | None, in_ud: Tensor | None = None) -> list[Tensor]:
        """The states after each block. Each morpheme starts from its neighbours' embeddings too."""
        embedded = self.embed(rows) if mask is None else self.embed(rows) * mask[..., None]
        states = self.widen(functional.pad(embedded, (0, 0, 1, 1)).unfold(1, 3, 1).flatten(2)).float()
        frequencies = 1000 ** -torch.linspace(0, 1, _HEAD_SIZE // 2, device=rows.device)
        angles = torch.arange(rows.shape[1], device=rows.device)[:, None, None, None] * frequencies
        cos, sin = angles.cos(), angles.sin()
        outputs = []
        for depth, block in enumerate(self.blocks):
            if in_ud is not None and depth == len(self.blocks) // 2:
                states = states + in_ud[:, None, None] * self.in_ud * states.detach().std(-1, keepdim=True)
            states = block(states, cos, sin, None if mask is None else mask[:, None, None])
            outputs.append(states)
        return outputs

    def states(self, batch: Batch, top: Tensor) -> States:
        morphemes = self.dropout(self.norm(top))
        ends = [gather_steps(morphemes, batch.word_first), gather_steps(morphemes, batch.word_last)]
        return States(morphemes, self.over_word(torch.cat(ends, -1)))

    def forward(self, batch: Batch, in_ud: Tensor | None = None) -> States:
        return self.states(batch, self.layers(batch.rows, batch.mask, in_ud)[-1])

    def save(self, folder: str, part: str) -> None:
        save_part(folder, part, self.state_dict(), {"sizes": asdict(self.sizes)})

    @classmethod
    def load(cls, folder: str, part: str, vectors: Tensor) -> "Teacher":
        tensors, settings = load_part(folder, part)
        teacher = cls(vectors, TeacherSizes(**settings["sizes"]))
        teacher.load_state_dict(tensors)
        return teacher
