"""The stage that scores mention pairs, across the documents of a batch, and replaces the sieves' links."""

from dataclasses import dataclass

import numpy as np
import torch

from korcoref_core.document import Document
from korcoref_core.errors import UsageError
from korcoref_models.analysis.gazetteer import Gazetteer, load_gazetteer
from korcoref_models.coreference.clustering import Choice, Ranking, cluster
from korcoref_models.coreference.corrections import corrections
from korcoref_models.coreference.mention_table import mention_table
from korcoref_models.coreference.network import PairScorer
from korcoref_models.coreference.pairs import PairMaker
from korcoref_models.devices import torch_device
from korcoref_models.model_folder import part_digest

_BATCH_MENTIONS = {"cpu": 1000, "cuda": 20_000}
_BEST = 8
_HOPELESS = 0.1
_NEGLIGIBLE = 0.005


@torch.no_grad()
def rank_antecedents(scorer: PairScorer, make_pairs: PairMaker, n_documents: int) -> list[Ranking]:
    table = make_pairs.table
    size = _BATCH_MENTIONS.get(scorer.traits.device.type, 4000)
    mentions = torch.cat([scorer.mentions(table, slice(at, at + size)) for at in range(0, len(table), size)])
    probabilities = torch.zeros(make_pairs.antecedents.shape)
    unsettled = (~table.columns["settled"]).nonzero()[0]
    for rows in np.split(unsettled, range(size, len(unsettled), size)):
        pairs = make_pairs(rows)
        logits = scorer(mentions.index_select(0, pairs.mentions.to(mentions.device)), pairs)
        probabilities[rows] = scorer.probabilities(logits).cpu()

    rankings = [Ranking([], []) for _ in range(n_documents)]
    owner, candidate = table.columns["document"], table.columns["candidate"]
    rows = (probabilities.sum(1) > _HOPELESS).nonzero()[:, 0].numpy()
    best, slots = probabilities[rows].topk(_BEST)
    antecedents = np.take_along_axis(make_pairs.antecedents[rows], slots.numpy(), 1)
    columns = (best > _NEGLIGIBLE).sum(1), owner[rows], candidate[rows], candidate[antecedents], best
    for n, document, anaphor, found, chances in zip(*(column.tolist() for column in columns)):
        rankings[document].choices.append(Choice(anaphor, found[:n], chances[:n]))
    if scorer.settings.corrects:
        for document, correction in corrections(table, scorer.judge(mentions, table, slice(None))):
            rankings[document].corrections.append(correction)
    return rankings


@dataclass(frozen=True)
class NeuralResolver:
    scorer: PairScorer
    gazetteer: Gazetteer

    @classmethod
    def load(cls, model: str | None, device: str, resolver: str) -> "NeuralResolver":
        scorer = PairScorer.load(model, resolver)
        if scorer.settings.ranks and scorer.settings.encoder != part_digest(model, "encoder"):
            raise UsageError(
                f"the ranker of {model} learnt from another encoder: "
                "run `korcoref train resolver` on this model, or use --resolver hybrid"
            )
        return cls(scorer.to(torch_device(device)), load_gazetteer(model))

    def __call__(self, documents: list[Document]) -> None:
        table = mention_table(documents, self.gazetteer)
        if table is None:
            return
        rankings = rank_antecedents(self.scorer, PairMaker(table), len(documents))
        settings = self.scorer.settings
        results = [cluster(document, own, settings) for document, own in zip(documents, rankings)]
        # Only now, so that a retry after a failure still finds the sieves' links as its guide.
        for document, result in zip(documents, results):
            document.candidates, document.links = result
