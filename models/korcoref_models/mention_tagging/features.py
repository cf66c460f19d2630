"""The tagger's input: the encoder's row of ids for each morpheme, followed by the papers' features.

The papers' flags for pronouns, interrogatives, determiner phrases, copulas, conjuncts, genitives, foreign
words and compounds are values of a morpheme's tag, or of its phrase's kind and role.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from operator import attrgetter
from typing import Any

import numpy as np

from korcoref_core.document import Document
from korcoref_core.mentions import layout_of
from korcoref_models.analysis.features import COLUMN_SIZES, Sentences, flat
from korcoref_models.batching import Indices

_MAX_VALUES = 64  # of one feature
_PHRASE_FIELDS = ("kind", "role", "semantic_class", "animacy", "modifier", "generic")
_GENERAL = ("label", "head_label", "arc_length", "modifiers", "sentence", "name_type", "name_place",
            "bracketed", "quoted", "morpheme_repeats")  # fmt: skip
_GUIDE = ("noun_letter", "phrase_place", "phrase_repeats", "phrase_length", "opening_kind", *_PHRASE_FIELDS)
_COUNTS = [2, 3, 4, 6, 10]  # where a count's buckets start


@dataclass(frozen=True)
class TaggerFeatures:
    """`values` lists what each feature has been seen to be. It is saved, so lexicons are free to grow."""

    values: dict[str, list[Any]]

    @classmethod
    def untrained(cls, guide: bool) -> "TaggerFeatures":
        return cls({name: [] for name in _GENERAL + _GUIDE * guide})

    @property
    def column_sizes(self) -> list[int]:
        """How many ids each column after the morpheme's can hold."""
        return COLUMN_SIZES + [_MAX_VALUES] * len(self.values)

    def __call__(self, documents: Sequence[Document], *, learn: bool = False) -> Sentences:
        """The sentences of all the documents, in order. With `learn`, new values get ids."""
        run = _Run(documents)
        columns = {}
        for name, values, at in chain(run.of_words(), run.of_names(), run.of_morphemes(), run.of_phrases()):
            if name in self.values:
                ids = self._ids(name, values, learn)
                columns[name] = ids if at is None else np.append(ids, np.int32(0))[at]
        rows = np.concatenate([d.scratch["encoded"].rows.numpy() for d in documents])
        firsts = [[d.words.bounds[word] for word in d.sentence_bounds[:-1]] for d in documents]
        bounds = np.append(flat(firsts, run.shifts), len(rows))
        return Sentences(np.column_stack([rows, *map(columns.__getitem__, self.values)]), bounds)

    def _ids(self, name: str, values: Sequence[Any] | np.ndarray, learn: bool) -> np.ndarray:
        """An array holds small numbers, which need no list. Id 0 is for no value, or an unknown one."""
        if isinstance(values, np.ndarray):
            return values.astype(np.int32) + 1
        known = self.values[name]
        if learn:
            known += [value for value in dict.fromkeys(values) if value not in known]
            del known[_MAX_VALUES - 1 :]
        ids = {value: number for number, value in enumerate(known, 1)}
        return np.fromiter(map(ids.get, values, repeat(0)), np.int32, len(values))


# A name, some values, and which value each morpheme takes: -1 for none, or None where each has its own.
Feature = tuple[str, Sequence[Any] | np.ndarray, Indices | None]


class _Run:
    """Reads a run of documents as one sequence of morphemes."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self.layouts = [layout_of(document) for document in documents]
        self.shifts = np.cumsum([0, *(len(d.morphemes) for d in documents)])
        self.size = int(self.shifts[-1])

    def of_words(self) -> Iterator[Feature]:
        documents = self.documents
        word_shifts = np.cumsum([0, *(len(d.words) for d in documents)])
        word_of = flat([d.morphemes.words for d in documents], word_shifts)
        words = np.arange(word_shifts[-1])
        heads = np.maximum(flat([d.words.heads for d in documents], word_shifts), words)
        labels = [label for d in documents for label in d.words.labels]
        yield "label", labels, word_of
        yield "head_label", labels, heads[word_of]
        yield "arc_length", _bucket(heads - words + 1), word_of
        phrase_starts = word_of[flat([layout.extents for layout in self.layouts], self.shifts)]
        yield "modifiers", _bucket(words - phrase_starts + 1), word_of
        yield "sentence", flat([d.words.sentences for d in documents], repeat(0)).clip(max=2), word_of

    def of_names(self) -> Iterator[Feature]:
        names = [d.named_entities for d in self.documents]
        firsts, lasts = self._edges(names)
        yield "name_type", [name.type for name in chain(*names)], self._covering(firsts, lasts)
        yield "name_place", self._places(firsts, lasts), None

    def of_morphemes(self) -> Iterator[Feature]:
        brackets = [layout.brackets for layout in self.layouts]
        yield "bracketed", flat([marks.bracketed for marks in brackets], repeat(0)), None
        yield "quoted", flat([marks.quotation_of for marks in brackets], repeat(0)) >= 0, None
        yield "morpheme_repeats", _repeats([d.morphemes.forms for d in self.documents]), None
        letters = (layout.letters[: len(layout.document.morphemes)] for layout in self.layouts)
        yield "noun_letter", "".join(letters), None

    def of_phrases(self) -> Iterator[Feature]:
        """The guide: what the rules found. A morpheme takes the attributes of the next phrase to end."""
        by_document = [d.scratch["phrases"] for d in self.documents]
        phrases = list(chain(*by_document))
        firsts, lasts = self._edges(by_document)
        phrase_of = self._covering(firsts, lasts)
        for name in _PHRASE_FIELDS:
            yield name, list(map(attrgetter(name), phrases)), phrase_of
        yield "phrase_repeats", _repeats([[p.key for p in found] for found in by_document]), phrase_of
        yield "phrase_length", _bucket(lasts - firsts + 1), phrase_of
        yield "phrase_place", self._places(firsts, lasts), None
        opening = np.full(self.size, -1)
        np.maximum.at(opening, firsts, np.arange(len(firsts)))
        yield "opening_kind", [phrase.kind for phrase in phrases], opening

    def _edges(self, spans: Sequence[Sequence[Any]]) -> tuple[Indices, Indices]:
        firsts = flat([[span.first for span in found] for found in spans], self.shifts)
        return firsts, flat([[span.last for span in found] for found in spans], self.shifts)

    def _covering(self, firsts: Indices, lasts: Indices) -> Indices:
        """For each morpheme, the next span to end, if it holds the morpheme. Spans come by their ends."""
        morphemes = np.arange(self.size)
        following = np.searchsorted(lasts, morphemes)
        return np.where(np.append(firsts, self.size)[following] <= morphemes, following, -1)

    def _places(self, firsts: Indices, lasts: Indices) -> Indices:
        """Four bits: whether a span starts here, ends here, goes on from before, and goes on after."""
        starting, ending = (np.bincount(edges, minlength=self.size) for edges in (firsts, lasts))
        open_after = (starting - ending).cumsum()
        return (
            (starting > 0)
            + 2 * (ending > 0)
            + 4 * (open_after - starting + ending > 0)
            + 8 * (open_after > 0)
        )


def _bucket(counts: Indices) -> Indices:
    return np.digitize(counts, _COUNTS)


def _repeats(columns: Sequence[Sequence[str]]) -> Indices:
    """How often each string occurs in its own document."""
    return _bucket(flat([list(map(Counter(column).__getitem__, column)) for column in columns], repeat(0)))
