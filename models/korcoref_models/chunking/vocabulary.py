"""Ids for the commonest morphemes and for tags. Id 0 is unknown."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import repeat

import numpy as np

from korcoref_core.chunks import TaggedSentence
from korcoref_models.batching import Indices


class Vocabulary:
    def __init__(self, entries: Sequence[str]) -> None:
        self._ids = {entry: number for number, entry in enumerate(entries, 1)}

    def ids(self, entries: Iterable[str]) -> Indices:
        return np.fromiter(map(self._ids.get, entries, repeat(0)), np.int64)


def commonest(entries: Iterable[str], limit: int | None = None) -> list[str]:
    return [entry for entry, _ in Counter(entries).most_common(limit)]


def morpheme_keys(sentences: Iterable[TaggedSentence]) -> Iterable[str]:
    return (f"{form}/{tag}" for sentence in sentences for form, tag in zip(sentence.forms, sentence.tags))


def all_tags(sentences: Iterable[TaggedSentence]) -> Iterable[str]:
    return (tag for sentence in sentences for tag in sentence.tags)
