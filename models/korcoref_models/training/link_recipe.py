"""The whole recipe of `korcoref train linker`."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from korcoref_models.devices import torch_device
from korcoref_models.linking.evidence import EvidenceReader
from korcoref_models.linking.knowledge_base import KnowledgeBase
from korcoref_models.linking.linker import save_linker
from korcoref_models.linking.network import NetworkSettings
from korcoref_models.model_folder import complete_folder
from korcoref_models.training.link_corpus import LinkCorpus
from korcoref_models.training.link_examples import NameSwapper, add_queries, labelled_examples, news_examples
from korcoref_models.training.linker import train_network, training_batches, views_of
from korcoref_models.training.term_vectors import DIMENSIONS, train_term_vectors
from korcoref_models.vectors import load_vectors


@dataclass(frozen=True)
class LinkRecipe:
    links: Sequence[str]
    kb: str
    vector_steps: int
    epochs: int
    compact_kb: str | None = None
    articles: Sequence[str] = ()
    news: Sequence[str] = ()
    paper_model: int = 4
    model: str | None = None
    device: str = "cpu"
    seed: int = 0

    def train(self, output: str) -> None:
        random, device, kiwi = Random(self.seed), torch_device(self.device), load_vectors(self.model)
        kb = KnowledgeBase.open(self.kb)
        views = views_of(kb, KnowledgeBase.open(self.compact_kb) if self.compact_kb else None)
        examples = labelled_examples(self.links)
        corpus = LinkCorpus(kb, self.articles, examples)
        swapper = NameSwapper(kb, random)
        examples += [*corpus.examples(swapper, random), *news_examples(self.news, swapper, random)]
        add_queries(examples, kb, self.model, self.device, random)

        vectors = train_term_vectors(kiwi, *corpus.terms(), self.vector_steps, self.seed)
        batches = training_batches(EvidenceReader(kiwi, vectors, device), views, examples, Random(self.seed))
        network = train_network(
            NetworkSettings(DIMENSIONS, paper_model=self.paper_model), batches, self.epochs, self.seed
        )
        save_linker(output, vectors, network)
        complete_folder(output, self.model)
