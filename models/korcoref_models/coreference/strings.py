"""The spellings of mentions, as ids that arrays can compare."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import count
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from korcoref_core.candidate import Candidate
from korcoref_core.lexicon import WORDS
from korcoref_models.analysis.gazetteer import Gazetteer, SpanHasher, code_points
from korcoref_models.batching import Indices
from korcoref_models.coreference.columns import Columns

_STRINGS = ("key", "head", "name", "surname", "title")


def _ids(values: Iterable[Hashable], known: "defaultdict[Hashable, int]") -> Indices:
    return np.fromiter(map(known.__getitem__, values), np.int64)


def _numbering() -> "defaultdict[Hashable, int]":
    return defaultdict(count(1).__next__, {"": 0})


def add_strings(
    columns: Columns, candidates: list[Candidate], gazetteer: Gazetteer
) -> tuple[NDArray[np.uint64], Indices]:
    """Adds ids of the mentions' strings and their parts. Returns each key's syllables and gazetteer code."""
    known = _numbering()
    for name, strings in zip(_STRINGS, zip(*map(attrgetter(*_STRINGS), candidates))):
        columns[name] = _ids(strings, known)
    words = [(candidate.name or candidate.key).split() or [""] for candidate in candidates]
    columns["first_word"] = _ids((split[0] for split in words), known)
    columns["last_word"] = _ids((split[-1] for split in words), known)

    keys = [candidate.key or " " for candidate in candidates]
    terms, verbal = WORDS["term"], WORDS["verbal"]
    columns["listed"] = np.array([(c.key in terms) + 2 * (c.head in verbal) for c in candidates])
    characters = code_points("".join(keys))
    columns["length"] = np.fromiter(map(len, keys), np.int64)
    ends = columns["length"].cumsum()
    starts = ends - columns["length"]
    wide = characters.astype(np.int64)
    columns["initial"], columns["final"] = wide[starts], wide[ends - 1]
    columns["prefix"] = wide[starts] * 31_013 + wide[np.minimum(starts + 1, ends - 1)] & 0x7FFFFFFF
    columns["suffix"] = wide[ends - 1] * 31_013 + wide[np.maximum(ends - 2, starts)] & 0x7FFFFFFF
    bits = np.uint64(1) << (wide * 2654435761 >> 13 & 63).astype(np.uint64)
    codes = gazetteer.codes(SpanHasher(characters)(starts, ends))
    return np.bitwise_or.reduceat(bits, starts), codes.astype(np.int64)
