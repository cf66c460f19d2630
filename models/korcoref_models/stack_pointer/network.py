"""The network. Its decoder walks a tree from the root, and points from the top of a stack to the next child.

Trees are head-final, so the root is the last node and children come before their head. Inside-out order takes
the nearest first. A node that points to itself has no more children and leaves the stack.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, elu, pad

from korcoref_core.chunks import CHUNK_TAGS
from korcoref_models.stack_pointer.inputs import Batch, Shape

IGNORED = -100
_FILTERS = 144
_ENCODER = 120
_DECODER = 144
_ARC_SPACE = 96
_LABEL_SPACE = 64
_DROPOUT = 0.2


class Step(NamedTuple):
    """A node that is missing is given as the head."""

    head: int
    sibling: int
    grandparent: int
    target: int


def oracle(heads: Sequence[int]) -> list[Step]:
    """The steps that build a tree, up to its last arc."""
    children: list[list[int]] = [[] for _ in heads]
    for node, head in enumerate(heads[:-1]):
        children[head].append(node)
    steps: list[Step] = []
    stack, siblings = [len(heads) - 1], list(range(len(heads)))
    unattached = len(heads) - 1
    while unattached:
        head = stack[-1]
        target = children[head].pop() if children[head] else head
        steps.append(Step(head, siblings[head], max(heads[head], head), target))
        if target == head:
            stack.pop()
        else:
            stack.append(target)
            siblings[head] = target
            unattached -= 1
    return steps


class StackPointer(nn.Module):
    vectors: Tensor

    def __init__(self, shape: Shape, vectors: Tensor) -> None:
        super().__init__()
        self.register_buffer("vectors", vectors, persistent=False)
        sizes = [(len(shape.morphemes) + 1, 32), (len(shape.tags) + 1, 24), (len(CHUNK_TAGS) + 1, 8), (2, 4)]
        self.embeddings = nn.ModuleList(nn.Embedding(*size) for size in sizes)
        self.characters = nn.Embedding(len(shape.characters) + 1, 24)
        self.character_filters = nn.Linear(3 * 24, 32)
        self.node_filters = nn.Linear(
            3 * (vectors.shape[1] + sum(width for _, width in sizes) + 32), _FILTERS
        )
        self.encoder = nn.LSTM(_FILTERS, _ENCODER, 2, batch_first=True, dropout=_DROPOUT, bidirectional=True)
        self.sources = nn.Linear(2 * _ENCODER, 3 * _ARC_SPACE)  # as a head, a sibling and a grandparent
        self.decoder = nn.LSTM(_ARC_SPACE, _DECODER, batch_first=True)
        self.arc_head = nn.Linear(_DECODER, _ARC_SPACE)
        self.arc_child = nn.Linear(2 * _ENCODER, _ARC_SPACE)
        self.biaffine = nn.Linear(_ARC_SPACE, _ARC_SPACE)
        self.leave = nn.Linear(_ARC_SPACE, 1)
        self.label_head = nn.Linear(2 * _ENCODER, _LABEL_SPACE)
        self.label_child = nn.Linear(2 * _ENCODER, _LABEL_SPACE)
        self.labels = nn.Linear(3 * _LABEL_SPACE, len(shape.labels))
        self.dropout = nn.Dropout(_DROPOUT)
        nn.init.zeros_(self.biaffine.weight)

    def _encode(self, batch: Batch) -> Tensor:
        windows = pad(self.characters(batch.spellings), (0, 0, 1, 1)).unfold(1, 3, 1).flatten(2)
        embedded = [embedding(ids) for embedding, ids in zip(self.embeddings, batch.ids.unbind(1))]
        spelled = self.character_filters(windows).amax(1).tanh()
        morphemes = self.dropout(torch.cat([self.vectors[batch.vector_rows], *embedded, spelled], 1))
        continues = ~batch.closes_node[:, None]
        before, after = (morphemes * continues).roll(1, 0), morphemes.roll(-1, 0) * continues
        filtered = self.node_filters(torch.cat([before, morphemes, after], 1))
        # The last window is added to the maximum because a node's role shows in how it ends.
        last = filtered[batch.closes_node]
        pooled = last.scatter_reduce(0, batch.nodes[:, None].expand_as(filtered), filtered, "amax")
        nodes = self.dropout(elu(pooled + last))[batch.cells]
        lengths = batch.mask.sum(1).cpu()
        packed = nn.utils.rnn.pack_padded_sequence(nodes, lengths, batch_first=True, enforce_sorted=False)
        return self.dropout(nn.utils.rnn.pad_packed_sequence(self.encoder(packed)[0], batch_first=True)[0])

    def _decoder_inputs(self, sources: Tensor, nodes: Tensor) -> Tensor:
        """`nodes` are (batch, steps, 3): heads, siblings and grandparents."""
        rows = torch.arange(len(nodes), device=nodes.device)[:, None, None]
        picked = sources.unflatten(2, (3, -1))[rows, nodes, torch.arange(3, device=nodes.device)]
        present = pad(nodes[..., 1:] != nodes[..., :1], (1, 0), value=True)
        return elu((picked * present[..., None]).sum(2))

    def _point(self, decoded: Tensor, children: Tensor, heads: Tensor, unattached: Tensor) -> Tensor:
        """Scores, (batch, steps, nodes), for the earlier nodes that are free and for the head itself."""
        query = elu(self.arc_head(self.dropout(decoded)))
        positions = torch.arange(children.shape[1], device=heads.device)
        itself = positions == heads[..., None]
        scores = self.biaffine(query) @ children.transpose(1, 2) + itself * self.leave(query)
        return scores.masked_fill(~(itself | (unattached & (positions < heads[..., None]))), -torch.inf)

    def _label_scores(self, states: Tensor, heads: Tensor) -> Tensor:
        """The root is its own head here."""
        rows = torch.arange(len(heads), device=heads.device)[:, None]
        head, child = elu(self.label_head(states))[rows, heads], elu(self.label_child(states))
        return self.labels(torch.cat([head, child, head * child], 2))

    def loss(self, batch: Batch, steps: Tensor, heads: Tensor, labels: Tensor) -> Tensor:
        """`steps` are the oracle's. Padding has IGNORED for its target and label, and 0 elsewhere."""
        states = self._encode(batch)
        targets = steps[..., 3]
        pointed_at = targets[..., None] == torch.arange(states.shape[1], device=states.device)
        unattached = pointed_at.cumsum(1) == pointed_at
        decoded = self.decoder(self._decoder_inputs(self.sources(states), steps[..., :3]))[0]
        scores = self._point(decoded, elu(self.arc_child(states)), steps[..., 0], unattached)
        arc_loss = cross_entropy(scores.flatten(0, 1), targets.flatten(), reduction="sum")
        label_loss = cross_entropy(self._label_scores(states, heads).flatten(0, 1), labels.flatten())
        return arc_loss / batch.mask.sum() + label_loss

    @torch.inference_mode()
    def parse(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Heads and labels, (batch, nodes), greedily. The root is its own head."""
        states = self._encode(batch)
        sources, children = self.sources(states), elu(self.arc_child(states))
        rows = torch.arange(len(states), device=states.device)
        root = top = batch.mask.sum(1) - 1
        positions = torch.arange(states.shape[1], device=states.device).expand_as(batch.mask)
        heads, siblings = positions.clone(), positions.clone()  # the stack is the path through `heads`
        unattached = positions < root[:, None]
        memory = None
        while (pending := unattached.any(1)).any():
            nodes = torch.stack([top, siblings[rows, top], heads[rows, top]], 1)[:, None]
            decoded, memory = self.decoder(self._decoder_inputs(sources, nodes), memory)
            scores = self._point(decoded, children, top[:, None], unattached[:, None])[:, 0]
            scores[rows[pending], root[pending]] = -torch.inf  # the root stays until all are attached
            target = scores.argmax(1)
            attaches = target != top
            heads[rows[attaches], target[attaches]] = top[attaches]
            siblings[rows, top] = target
            unattached[rows, target] = False
            top = torch.where(attaches, target, heads[rows, top])
        return heads, self._label_scores(states, heads).argmax(2)
