"""The collective linker of Lee and Na (2019). Its four models are settings of this network."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from korcoref_models.linking.contexts import NEIGHBOURS
from korcoref_models.linking.evidence import FEATURES, KIWI_COLUMNS, Evidence, sum_of_others

_WIDTHS = 8


@dataclass(frozen=True)
class NetworkSettings:
    topic_dimensions: int
    features: bool = True  # False leaves out all that the paper lacks: names, popularity, overlap and NIL
    paper_model: int = 4  # 1: the span's ends; 2: and head attention and width; 3: and aggregation; 4: a GCN
    span_size: int = 32
    node_size: int = 64
    dropout: float = 0.3


class LinkerNetwork(nn.Module):
    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__()
        self.settings = settings
        topics, span, node = 2 * settings.topic_dimensions, settings.span_size, settings.node_size
        self.dropout = nn.Dropout(settings.dropout)
        self.ends = nn.Linear((NEIGHBOURS + 2) * KIWI_COLUMNS + topics, span)
        if settings.paper_model >= 2:
            self.attention = nn.Linear(KIWI_COLUMNS, 1)
            self.head = nn.Linear(KIWI_COLUMNS, span, bias=False)
            self.width = nn.Embedding(_WIDTHS, span, _weight=torch.zeros(_WIDTHS, span))
        self.page = nn.Linear(topics, span)
        # A biaffine map of low rank: products of the two sides, and each side alone.
        self.biaffine = nn.Linear(3 * span + topics, node)
        if settings.features:
            self.features = nn.Sequential(
                nn.BatchNorm1d(FEATURES, eps=0.01, affine=False),
                nn.Linear(FEATURES, 2 * node),
                nn.GELU(),
                nn.Linear(2 * node, node),
            )
        if settings.paper_model >= 4:
            self.own = nn.Linear(node, node)
            self.neighbours = nn.Linear(node, node, bias=False)
        self.output = nn.Linear(node, 1)

    def forward(self, evidence: Evidence) -> tuple[Tensor, Tensor]:
        """The log probabilities of each pair, and of NIL for each mention."""
        mention_of = evidence.mention_of
        scale = self.settings.topic_dimensions**0.5  # topics are unit vectors
        span = self._spans(evidence, scale)[mention_of]
        page = self.page(self.dropout(evidence.page_topics * scale)).tanh()
        topics = evidence.topics[mention_of] * evidence.page_topics * scale
        nodes = self.biaffine(self.dropout(torch.cat([span * page, span, page, topics], 1)))
        if self.settings.features:
            nodes = nodes + self.features(evidence.features)
        nodes = nodes.relu()
        if self.settings.paper_model >= 3:
            # The graph joins every node to those of the document's other mentions.
            sums = sum_of_others(nn.functional.pad(nodes, (0, 1), value=1), mention_of, evidence.document_of)
            around = sums[:, :-1] / sums[:, -1:].clamp(min=1)
            if self.settings.paper_model == 3:
                nodes = nodes.maximum(around[mention_of])  # a sum would cancel in the softmax
            else:
                nodes = nodes + (self.own(nodes) + self.neighbours(self.dropout(around))[mention_of]).relu()
        scores = self.output(nodes)[:, 0]

        nil = scores.new_full((len(evidence.widths),), 0 if self.settings.features else -torch.inf)
        highest = nil.scatter_reduce(0, mention_of, scores.detach(), "amax")
        total = (
            highest
            + (nil - highest).exp().index_add(0, mention_of, (scores - highest[mention_of]).exp()).log()
        )
        return scores - total[mention_of], nil - total

    def _spans(self, evidence: Evidence, scale: float) -> Tensor:
        ends = evidence.morphemes[:, : NEIGHBOURS + 2].flatten(1) / 2
        spans = self.ends(self.dropout(torch.cat([ends, evidence.topics * scale], 1)))
        if self.settings.paper_model >= 2:
            inside = evidence.morphemes[:, NEIGHBOURS + 1 :] / 2
            padding = torch.arange(inside.shape[1], device=inside.device) >= evidence.widths[:, None]
            weights = self.attention(inside).masked_fill(padding[..., None], -torch.inf).softmax(1)
            spans = spans + self.head(self.dropout((weights * inside).sum(1)))
            spans = spans + self.width(evidence.widths.clamp(max=_WIDTHS) - 1)
        return spans.tanh()
