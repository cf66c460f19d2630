"""Which antecedents a mention is compared with, and the features of each pair."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from korcoref_models.batching import Indices
from korcoref_models.coreference.columns import N_BUCKETS, Columns, bucket, group_ids
from korcoref_models.coreference.mention_table import MentionTable

# The latest mentions, and the latest people, that a pronoun or a person may refer to.
_WINDOW = 12
_PEOPLE = 16
_NEIGHBOURS = 1  # for any other mention: it refers back by its string, or else to what stands beside it
# How many earlier mentions with the same value are candidates, however far back they are.
_MATCHES = {"key": 2, "head": 2, "entity": 2, "prefix": 1, "suffix": 1}

_SAME = ("key", "head", "first_word", "last_word", "prefix", "suffix", "initial", "final", "sentence", "line",
         "quotation", "entity", "precise", "governor", "role", "kind")  # fmt: skip
_SAME_OR_NOT = ("name", "surname", "entity_title", "entity_type", "semantic_class", "number", "entity_gender",
                "person", "entity_animacy", "speaker", "addressee")  # fmt: skip
_CROSSED = [("key", "first_word"), ("key", "last_word"), ("key", "head"), ("key", "entity_title"),
            ("speaker", "entity"), ("addressee", "entity"), ("speaker", "addressee"),
            ("governor", "own_word")]  # fmt: skip
_COMPARED = [
    *((name, name) for name in _SAME_OR_NOT + _SAME),
    *_CROSSED,
    *((b, a) for a, b in _CROSSED),
    ("guide", "row"),
]
_DISTANCES = ("row", "sentence", "line", "quotation", "people_before", "subjects_before")
N_FLAGS = len(_COMPARED) + len(_SAME_OR_NOT) + 5
N_DISTANCES = (len(_DISTANCES) + 1) * N_BUCKETS


class Pairs(NamedTuple):
    """The pairs of some anaphors. `slots` is (anaphor, candidate antecedent), true where there is a pair."""

    slots: Tensor
    mentions: Tensor  # the table's rows that take part; the next two index it
    anaphors: Tensor
    antecedents: Tensor
    flags: Tensor  # (feature, pair)
    distances: Tensor


def _earlier_matches(groups: Indices, how_many: int) -> tuple[list[Indices], Indices]:
    """For each mention, the last few before it in its group (-1 for none), and the group's first."""
    order = groups.argsort(kind="stable")
    rank = np.empty_like(order)
    rank[order] = np.arange(len(order))
    opening = groups[order].searchsorted(groups)
    return [
        np.where(rank - n >= opening, order[np.maximum(rank - n, 0)], -1) for n in range(1, how_many + 1)
    ], order[opening]


def _latest(wanted: NDArray[np.bool_], how_many: int) -> list[Indices]:
    rows, before = np.append(-1, wanted.nonzero()[0]), wanted.cumsum() - wanted
    return [rows[np.maximum(before - back, 0)] for back in range(how_many)]


def choose_antecedents(columns: Columns) -> Indices:
    """(mention, slot): rows of earlier mentions, nearest first, then -1. Their number is bounded."""
    rows = np.arange(len(columns["row"]))
    opening = columns["document"].searchsorted(columns["document"])
    found = [rows - back for back in range(1, _NEIGHBOURS + 1)] + [opening, columns["guide"] - 1]
    for name, how_many in _MATCHES.items():
        latest, first = _earlier_matches(group_ids(columns, columns[name]), how_many)
        found += [*latest, first] if name in ("key", "entity") else latest
    points = ~columns["is_name"] & ~columns["is_nominal"]
    human = columns["is_human"] | columns["seems_character"]
    may_be_human = human | (points & (columns["entity_animacy"] == 0))
    found += [np.where(points, rows - back, -1) for back in range(_NEIGHBOURS + 1, _WINDOW + 1)]
    found += [np.where(may_be_human, row, -1) for row in _latest(human, _PEOPLE)]
    found += [
        np.where(points | human, row, -1) for row in _latest(columns["is_name"] & columns["is_subject"], 3)
    ]

    chosen = np.stack(found, 1)
    chosen[(chosen < opening[:, None]) | (chosen >= rows[:, None])] = -1
    chosen.sort(1)
    chosen[:, 1:][chosen[:, 1:] == chosen[:, :-1]] = -1
    return chosen[:, ::-1]


class PairMaker:
    def __init__(self, table: MentionTable) -> None:
        self.table = table
        self.antecedents = choose_antecedents(table.columns)
        columns = table.columns | {
            "people_before": table.columns["is_human"].cumsum(),
            "subjects_before": table.columns["is_subject"].cumsum(),
        }
        self._mine = np.array([columns[mine] for mine, _ in _COMPARED], np.int32)
        self._theirs = np.array([columns[theirs] for _, theirs in _COMPARED], np.int32)
        # Unknown values get different marks on the two sides, so that they never match.
        self._theirs[self._theirs == 0] = -1
        self._places = np.array([columns[name] for name in _DISTANCES], np.int32)

    def __call__(self, rows: Indices) -> Pairs:
        columns, slots = self.table.columns, self.antecedents[rows] >= 0
        counts = slots.sum(1)
        i, j = np.repeat(rows, counts), self.antecedents[rows][slots]
        mine, theirs = self._mine[:, rows].repeat(counts, 1), self._theirs.take(j, 1)
        same, n = mine == theirs, len(_SAME_OR_NOT)
        differ = ~same[:n] & (mine[:n] > 0) & (theirs[:n] > 0)
        own, other = self.table.syllable_sets[i], self.table.syllable_sets[j]
        shared = own & other
        most = 2 * np.bitwise_count(shared) > np.bitwise_count(own | other)
        gap = columns["first"][i] - columns["last"][j]
        longer = columns["length"][i] > columns["length"][j]
        flags = np.vstack([same, differ, shared == own, shared == other, most, gap <= 0, longer])

        apart = np.abs(self._places[:, rows].repeat(counts, 1) - self._places.take(j, 1))
        apart[_DISTANCES.index("quotation")] *= (columns["quotation"][i] > 0) & (columns["quotation"][j] > 0)
        distances = bucket(np.vstack([apart, gap])) + np.arange(0, N_DISTANCES, N_BUCKETS)[:, None]

        used = np.zeros(len(self.table), bool)
        used[rows] = used[j] = True
        place = used.cumsum() - 1
        arrays = slots, used.nonzero()[0], place[i], place[j], flags, distances.T.copy()
        return Pairs(*map(torch.from_numpy, arrays))
