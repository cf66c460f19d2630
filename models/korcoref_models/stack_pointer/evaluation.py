"""The thesis's comparisons between parsing eojeols and parsing chunks."""

from collections.abc import Sequence

import numpy as np

from korcoref_core.chunk_trees import Arcs, over_constituents
from korcoref_core.chunks import TaggedSentence
from korcoref_models.stack_pointer.inputs import group_into_nodes
from korcoref_models.stack_pointer.parser import StackPointerParser


def attachment_scores(
    parser: StackPointerParser, gold: Sequence[tuple[TaggedSentence, Arcs]]
) -> dict[str, list[float]]:
    """UAS and LAS in percent, by each way of counting."""
    grouped = group_into_nodes([sentence for sentence, _ in gold], parser.chunker)
    word_trees = [arcs for _, arcs in gold]
    unit_trees = [over_constituents(arcs, nodes.units) for arcs, nodes in zip(word_trees, grouped)]
    predicted = parser.parse_nodes(grouped)
    units = np.array([len(arcs.heads) for arcs in unit_trees])
    words = sum(len(arcs.heads) for arcs in word_trees)
    right = _right(unit_trees, predicted)

    def converted(trees: list[Arcs]) -> np.ndarray:
        return _right(word_trees, list(map(parser.over_words, grouped, trees))).sum(0) / words

    scores = {
        "units_micro": right.sum(0) / units.sum(),
        "units_macro": (right / units[:, None]).mean(0),
        "eojeols_as_the_thesis_counts": 1 - (units.sum() - right.sum(0)) / words,
        "eojeols_converted_back": converted(predicted),
        "conversion_ceiling": converted(unit_trees),
    }
    return {name: (100 * pair).round(2).tolist() for name, pair in scores.items()}


def _right(gold: Sequence[Arcs], predicted: Sequence[Arcs]) -> np.ndarray:
    """For each sentence, how many heads are right, and how many with their labels."""
    counts = []
    for key, response in zip(gold, predicted):
        heads = np.equal(key.heads, response.heads)
        counts.append([heads.sum(), (heads & (np.array(key.labels) == response.labels)).sum()])
    return np.array(counts)
