"""One network that scores mention pairs. The three neural resolvers are settings of it."""

from dataclasses import asdict, dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from korcoref_models.analysis.network import MENTION_CUES
from korcoref_models.coreference.boundaries import N_STARTS
from korcoref_models.coreference.mention_table import MentionTable
from korcoref_models.coreference.pairs import N_DISTANCES, N_FLAGS, Pairs
from korcoref_models.coreference.traits import N_TRAITS
from korcoref_models.crf import FORBIDDEN
from korcoref_models.model_folder import load_part, save_part
from korcoref_models.vectors import load_vectors


@dataclass(frozen=True)
class ScorerSettings:
    resolver: str  # pair, hybrid or ranker
    state_size: int  # of the encoder's states per mention
    encoder: str = ""  # the digest of the encoder whose states it learnt to read
    mention_size: int = 96
    pair_size: int = 64
    product_size: int = 24
    threshold: float = 0.35  # the probability from which a link is made
    calibration: float = 1.0  # a link's score is its probability to this power

    @property
    def corrects(self) -> bool:
        """Whether it judges the rules' mentions too. It has no other way to undo a precise sieve's link."""
        return self.resolver != "pair"

    @property
    def ranks(self) -> bool:
        """Whether antecedents compete with each other and with having none. The thesis judges pairs alone."""
        return self.resolver == "ranker"


class MentionLogits(NamedTuple):
    is_mention: Tensor
    is_person: Tensor
    starts: Tensor


class PairScorer(nn.Module):
    vectors: Tensor

    def __init__(self, vectors: Tensor, settings: ScorerSettings) -> None:
        super().__init__()
        self.settings = settings
        mention, pair = settings.mention_size, settings.pair_size
        self.register_buffer("vectors", vectors, persistent=False)
        self.traits = nn.Parameter(torch.zeros(N_TRAITS, mention))
        self.from_head = nn.Linear(vectors.shape[1], mention)
        if settings.ranks:
            self.from_cues = nn.Linear(3 * len(MENTION_CUES), mention, bias=False)
            self.from_states = nn.Linear(settings.state_size, mention, bias=False)
        self.as_anaphor = nn.Linear(mention, pair + settings.product_size)
        self.as_antecedent = nn.Linear(mention, pair + settings.product_size)
        self.from_product = nn.Linear(settings.product_size, pair, bias=False)
        self.from_flags = nn.Linear(N_FLAGS, pair, bias=False)
        self.distances = nn.Parameter(torch.zeros(N_DISTANCES, pair))
        self.score = nn.Sequential(nn.ReLU(), nn.Linear(pair, pair // 2), nn.ReLU(), nn.Linear(pair // 2, 1))
        self.about_mention = nn.Linear(mention, 2 + N_STARTS + len(MENTION_CUES))
        self.dropout = nn.Dropout(0.0)

    def mentions(self, table: MentionTable, rows: Tensor | slice) -> Tensor:
        device = self.traits.device
        summed = functional.embedding_bag(table.traits[rows].to(device), self.traits, mode="sum")
        heads = self.vectors.index_select(0, table.heads[rows].to(device))
        summed = summed + self.from_head(self.dropout(heads)) / 2
        if self.settings.ranks:
            summed = summed + self.from_cues(table.cues[rows].to(device))
            summed = summed + self.from_states(self.dropout(table.states[rows].to(device))) / 2
        return self.dropout(functional.relu(summed))

    def judge(self, mentions: Tensor, table: MentionTable, rows: Tensor | slice) -> MentionLogits:
        """What the network makes of the `mentions` of those rows, each by itself."""
        kinds, starts, cue_weights = self.about_mention(mentions).split([2, N_STARTS, len(MENTION_CUES)], 1)
        starts = starts + (table.start_cues[rows].to(starts) * cue_weights[:, None]).sum(2)
        impossible = torch.from_numpy(table.starts)[rows].to(starts.device) < 0
        return MentionLogits(kinds[:, 0], kinds[:, 1], starts.masked_fill(impossible, FORBIDDEN))

    def forward(self, mentions: Tensor, pairs: Pairs) -> Tensor:
        """Logits (anaphor, slot), where having no antecedent is 0. `mentions` follow `pairs.mentions`."""
        slots, _, anaphors, antecedents, flags, distances = (part.to(mentions.device) for part in pairs)
        sizes = [self.settings.pair_size, self.settings.product_size]
        own, own_factor = self.as_anaphor(mentions).index_select(0, anaphors).split(sizes, 1)
        other, other_factor = self.as_antecedent(mentions).index_select(0, antecedents).split(sizes, 1)
        hidden = functional.embedding_bag(distances, self.distances, mode="sum") + own + other
        hidden = hidden.addmm(flags.float().T, self.from_flags.weight.T)
        hidden = hidden.addmm(own_factor * other_factor, self.from_product.weight.T)
        return hidden.new_full(slots.shape, FORBIDDEN).masked_scatter(slots, self.score(hidden))

    def probabilities(self, logits: Tensor) -> Tensor:
        return functional.pad(logits, (0, 1)).softmax(1)[:, :-1] if self.settings.ranks else logits.sigmoid()

    def save(self, folder: str) -> None:
        save_part(folder, self.settings.resolver, self.state_dict(), asdict(self.settings))

    @classmethod
    def load(cls, folder: str | None, resolver: str) -> "PairScorer":
        tensors, settings = load_part(folder, resolver)
        scorer = cls(load_vectors(folder).table, ScorerSettings(**settings))
        scorer.load_state_dict(tensors)
        return scorer.eval()
