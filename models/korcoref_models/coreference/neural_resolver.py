"""The stage that scores mention pairs, across the documents of a batch, and replaces the sieves' links."""

from dataclasses import dataclass

import numpy as np
import torch

from korcoref_core.document import Document
from korcoref_models.analysis.gazetteer import Gazetteer, load_gazetteer
from korcoref_models.coreference.clustering import Choice, cluster
from korcoref_models.coreference.mention_table import mention_table
from korcoref_models.coreference.network import PairScorer
from korcoref_models.coreference.pairs import PairMaker
from korcoref_models.devices import torch_device

_BATCH_ANAPHORS = {"cpu": 400, "cuda": 20_000}
_BEST = 8
_HOPELESS = 0.1


@torch.no_grad()
def rank_antecedents(scorer: PairScorer, make_pairs: PairMaker, n_documents: int) -> list[list[Choice]]:
    """Each document's anaphors that may have an antecedent, in order."""
    table = make_pairs.table
    size = _BATCH_ANAPHORS.get(scorer.traits.device.type, 4000)
    batches = np.split(np.arange(len(table)), range(size, len(table), size))
    probabilities = torch.cat(
        [scorer.probabilities(scorer(table, make_pairs(rows))).cpu() for rows in batches]
    )
    rows = (probabilities.sum(1) > _HOPELESS).nonzero()[:, 0].numpy()
    best, slots = probabilities[rows].topk(_BEST)
    candidate = table.columns["candidate"]
    antecedents = np.take_along_axis(make_pairs.antecedents[rows], slots.numpy(), 1)
    counts = (best > 0.005).sum(1).tolist()
    choices: list[list[Choice]] = [[] for _ in range(n_documents)]
    columns = table.columns["document"][rows], candidate[rows], candidate[antecedents], best
    for n, document, anaphor, found, chances in zip(counts, *(column.tolist() for column in columns)):
        choices[document].append(Choice(anaphor, found[:n], chances[:n]))
    return choices


@dataclass(frozen=True)
class NeuralResolver:
    scorer: PairScorer
    gazetteer: Gazetteer

    @classmethod
    def load(cls, model: str | None, device: str, resolver: str) -> "NeuralResolver":
        return cls(PairScorer.load(model, resolver).to(torch_device(device)), load_gazetteer(model))

    def __call__(self, documents: list[Document]) -> None:
        table = mention_table(documents, self.gazetteer)
        if table is None:
            return
        choices = rank_antecedents(self.scorer, PairMaker(table), len(documents))
        links = [cluster(document, own, self.scorer.settings) for document, own in zip(documents, choices)]
        # Only now, so that a retry after a failure still finds the sieves' links as its guide.
        for document, own_links in zip(documents, links):
            document.links = own_links
