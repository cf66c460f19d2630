"""Scores resolvers and mention detectors on labelled files, from raw text. See docs/accuracy.md."""

import argparse
from itertools import product
from pathlib import Path

import numpy as np

from korcoref_core.document import Document
from korcoref_core.labelled import LabelledDocument, read_labelled
from korcoref_core.scoring import bootstrap_interval, score_resolved
from korcoref_models.resolver import Resolver
from korcoref_models.settings import CHOICES
from korcoref_models.training.coreference.calibration import link_outcomes

SCORE_BINS = (0.0, 0.5, 0.7, 0.9, 1.01)


def restore_offsets(text: str, document: Document) -> None:
    """Moves the mentions that were found in a text without its spaces back onto that text."""
    places = [at for at, character in enumerate(text) if character != " "]
    for mention in (mention for entity in document.entities for mention in entity.mentions):
        mention.start, mention.end = places[mention.start], places[mention.end - 1] + 1


def calibration(keys: list[LabelledDocument], documents: list[Document], by: str) -> None:
    """For bins of `score`, how often the link joins two mentions of one labelled entity."""
    outcomes = [pair for key, document in zip(keys, documents) for pair in link_outcomes(key, document, by)]
    scores, right = np.array(outcomes).T
    for low, high in zip(SCORE_BINS, SCORE_BINS[1:]):
        inside = (scores >= low) & (scores < high)
        print(
            f"  {inside.sum():5} links, score {scores[inside].mean():.2f}, right {right[inside].mean():.2f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--resolvers", nargs="+", default=CHOICES["resolver"])
    parser.add_argument("--mentions", nargs="+", default=CHOICES["mentions"])
    parser.add_argument("--only-human", action="store_true")
    parser.add_argument("--without-spaces", action="store_true", help="remove every space first")
    parser.add_argument("--calibration", action="store_true")
    parser.add_argument("--model")
    args = parser.parse_args()
    for path, mentions, resolver in product(args.files, args.mentions, args.resolvers):
        keys = list(read_labelled(path))
        resolve = Resolver(resolver=resolver, mentions=mentions, model=args.model, kb="none")
        documents = list(
            resolve.pipe(k.text.replace(" ", "") if args.without_spaces else k.text for k in keys)
        )
        if args.without_spaces:
            for key, document in zip(keys, documents):
                restore_offsets(key.text, document)
        head, exact = (
            [score_resolved([k], [d], match, only_human=args.only_human) for k, d in zip(keys, documents)]
            for match in ("head", "exact")
        )
        low, high = bootstrap_interval(head)
        figures = [100 * sum(scores[1:], scores[0]).conll for scores in (head, exact)]
        print(
            f"{Path(path).name} {mentions} {resolver}: head {figures[0]:.1f} "
            f"({100 * low:.1f} to {100 * high:.1f}), exact {figures[1]:.1f}",
            flush=True,
        )
        if args.calibration and resolver != "rules":
            calibration(keys, documents, resolver)


if __name__ == "__main__":
    main()
