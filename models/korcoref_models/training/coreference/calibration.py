"""Makes a link's score say how often such links are right in documents that the network has not seen."""

from collections.abc import Iterable, Iterator

import numpy as np

from korcoref_core.document import Document
from korcoref_core.labelled import LabelledDocument
from korcoref_models.training.coreference.examples import UNKNOWN, gold_labels

_POWERS = np.arange(0.5, 3.01, 0.05).round(2)
_FEWEST_LINKS = 200


def link_outcomes(key: LabelledDocument, document: Document, by: str) -> Iterator[tuple[float, bool]]:
    """The score of each link made `by` a resolver, and whether it joins two mentions of a labelled entity."""
    entities = [entity for entity, _ in gold_labels(key, document, np.arange(len(document.candidates)))]
    for link in document.links:
        if link.by == by:
            yield link.score, UNKNOWN != entities[link.anaphor] == entities[link.antecedent]


def best_power(outcomes: Iterable[tuple[float, bool]]) -> float:
    """The power of the scores that has the least squared error."""
    scores, right = np.array(list(outcomes)).reshape(-1, 2).T
    if len(scores) < _FEWEST_LINKS:
        return 1.0
    return float(_POWERS[np.square(scores ** _POWERS[:, None] - right).sum(1).argmin()])
