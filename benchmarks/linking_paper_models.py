"""Trains and scores the four models of Lee and Na (2019) under their protocol. See docs/linking.md."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from random import Random

import numpy as np
import torch

from korcoref_models.linking.candidates import Candidates, find_candidates
from korcoref_models.linking.given_spans import analyse
from korcoref_models.linking.linker import Linker
from korcoref_models.linking.network import LinkerNetwork
from korcoref_models.linking.queries import span_query
from korcoref_models.training.link_examples import Example, labelled_examples
from korcoref_models.training.linker import Batch, make_batch, train_network

CANDIDATES = 5
PASSAGES_PER_BATCH = 32
DRAWS = 4  # of the random pages, for training


def five_way_batches(
    linker: Linker, page_of: dict[str, int], examples: list[Example], random: Random
) -> Iterator[Batch]:
    """Each link gets its right page, its other candidates, and random pages up to five."""
    for start in range(0, len(examples), PASSAGES_PER_BATCH):
        asked = [
            (span_query(e.document, e.document.clean.clean_span(*span)), page_of[label.title], label.weight)
            for e in examples[start : start + PASSAGES_PER_BATCH]
            for span, label in e.labels.items()
            if label.title in page_of
        ]
        if not asked:
            continue
        queries, right, weights = zip(*asked)
        found = find_candidates(linker.kb, queries)
        rows = []
        for number, page in enumerate(right):
            named = found.pages[(found.queries == number) & (found.pages >= 0)].tolist()
            padding = random.sample(range(len(linker.kb)), CANDIDATES)
            rows.append(random.sample(list(dict.fromkeys([page, *named, *padding]))[:CANDIDATES], CANDIDATES))
        pages, owners = np.ravel(rows), np.repeat(np.arange(len(rows)), CANDIDATES)
        five = Candidates(owners, pages, np.zeros_like(pages), np.ones(len(pages), bool))
        is_right = pages == np.array(right)[owners]
        yield make_batch(linker.reader, linker.kb, queries, five, is_right, np.array(weights, np.float32))


@torch.no_grad()
def accuracy(network: LinkerNetwork, batches: list[Batch]) -> float:
    chosen = (
        torch.cat([network(batch.evidence)[0] for batch in batches])
        .view(-1, CANDIDATES)
        .argmax(1, keepdim=True)
    )
    return (
        100
        * torch.cat([batch.right for batch in batches])
        .view(-1, CANDIDATES)
        .gather(1, chosen)
        .float()
        .mean()
        .item()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("links")
    parser.add_argument("--kb", required=True, help="a knowledge base with the links' targets")
    parser.add_argument("--model", help="whose term vectors to use")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    linker, random = Linker.load(args.model, args.kb), Random(0)
    page_of = {linker.kb.id_and_title(page)[1]: page for page in range(len(linker.kb))}
    training, test = labelled_examples([args.links]), labelled_examples([args.links], held_out=True)
    analyse([example.document for example in training + test], args.model, "cpu")
    draws = (random.sample(training, len(training)) for _ in range(DRAWS))
    batches = [batch for draw in draws for batch in five_way_batches(linker, page_of, draw, random)]
    test_batches = list(five_way_batches(linker, page_of, test, random))
    for paper_model in (1, 2, 3, 4):
        settings = replace(linker.network.settings, features=False, paper_model=paper_model)
        scores = [
            accuracy(train_network(settings, batches, args.epochs, seed), test_batches)
            for seed in range(args.seeds)
        ]
        print(
            f"model {paper_model}: {np.mean(scores):.1f} ({min(scores):.1f} to {max(scores):.1f})", flush=True
        )


if __name__ == "__main__":
    main()
