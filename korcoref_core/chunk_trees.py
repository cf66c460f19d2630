"""Converts between trees over eojeols and trees over constituents.

A constituent is a content chunk with the function chunks after it, widened to whole eojeols.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from korcoref_core.chunks import CONTENT_TAGS, Chunk, TaggedSentence


class Arcs(NamedTuple):
    heads: list[int]  # a later node of the sentence, from 0; -1 for the root
    labels: list[str]


class Constituent(NamedTuple):
    first: int  # eojeols, inclusive
    last: int
    core: int  # where its content ends, which takes its dependents: 먹고 in 먹고 있다


def constituents(sentence: TaggedSentence, chunks: Sequence[Chunk]) -> list[Constituent]:
    word_of = [count - 1 for count in accumulate(sentence.opens_word)]
    cores: dict[int, int] = {}  # by first word
    first, reached = 0, -1
    for chunk in chunks:
        if chunk.tag == "SYX":
            continue
        if chunk.tag in CONTENT_TAGS:
            if word_of[chunk.first] > reached and cores:
                first = word_of[chunk.first]
            cores[first] = word_of[chunk.last]
        reached = word_of[chunk.last]
    cores = cores or {0: 0}
    ends = [*list(cores)[1:], word_of[-1] + 1]
    return [Constituent(first, end - 1, core) for (first, core), end in zip(cores.items(), ends)]


def over_constituents(arcs: Arcs, units: Sequence[Constituent]) -> Arcs:
    """A constituent takes the arc of its last eojeol."""
    unit_of = [number for number, unit in enumerate(units) for _ in range(unit.first, unit.last + 1)]
    heads = [unit_of[arcs.heads[unit.last]] for unit in units[:-1]]
    return Arcs([*heads, -1], [arcs.labels[unit.last] for unit in units])


def over_words(arcs: Arcs, units: Sequence[Constituent], inner_labels: Sequence[str]) -> Arcs:
    """Inside a constituent, each eojeol depends on the next and keeps its entry of `inner_labels`."""
    heads, labels = list(range(1, len(inner_labels) + 1)), list(inner_labels)
    for unit, head, label in zip(units, *arcs):
        heads[unit.last] = units[head].core if head >= 0 else -1
        labels[unit.last] = label
    return Arcs(heads, labels)
