"""The mentions of a batch of documents as arrays. Whatever can be known per mention is worked out here."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count
from operator import attrgetter
from zlib import crc32

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from torch import Tensor

from korcoref_core.candidate import Candidate
from korcoref_core.document import Document
from korcoref_core.sieves import PRECISE_SIEVES
from korcoref_models.analysis.features import FIRST_SYLLABLE, MORPHEME, TAG, flat
from korcoref_models.analysis.gazetteer import Gazetteer, SpanHasher, code_points
from korcoref_models.analysis.network import MENTION_CUES
from korcoref_models.batching import Indices

N_TRAITS = 4096
# A candidate is scored if the encoder gives it this logit or more of ending a mention.
_LIKELY_MENTION = -2.2
_ENDS = [MENTION_CUES.index("end"), MENTION_CUES.index("character_end")]

_ATTRIBUTES = ("kind", "type", "semantic_class", "number", "gender", "person", "animacy", "role", "honorific",
               "determiner", "generic", "bracketed", "modifier")  # fmt: skip
_COMPARED_ATTRIBUTES = 8
_STRINGS = ("key", "head", "name", "surname", "title")
_POSITIONS = ("first", "last", "word", "sentence", "quotation", "speaker", "addressee")
_STEPS = np.array([0, 1, 2, 3, 4, 6, 9, 14, 22, 40, 80, 200])

Columns = dict[str, Indices]


def bucket(values: Indices) -> Indices:
    """Counts and distances on a roughly logarithmic scale, from 0 to 11."""
    return _BUCKETS.take(values, mode="clip")


_BUCKETS = _STEPS.searchsorted(np.arange(_STEPS[-1] + 1), side="right") - 1
N_BUCKETS = len(_STEPS)


@dataclass(frozen=True)
class MentionTable:
    # `document` and `candidate` say which mention a row is. In columns of ids, 0 is unknown.
    columns: Columns
    syllable_sets: NDArray[np.uint64]  # a bit for each syllable of the key
    traits: Tensor  # ids of categorical features
    heads: Tensor  # the row of the head's vector
    cues: Tensor
    states: Tensor

    def __len__(self) -> int:
        return len(self.traits)


def _trait(name: str, value: object) -> int:
    return crc32(f"{name}={value}".encode()) % N_TRAITS


@lru_cache(maxsize=50_000)
def _attribute_traits(values: tuple[object, ...]) -> list[int]:
    return [0 if value in (None, "") else _trait(name, value) for name, value in zip(_ATTRIBUTES, values)]


def _ids(values: Iterable[Hashable], known: "defaultdict[Hashable, int]") -> Indices:
    return np.fromiter(map(known.__getitem__, values), np.int64)


def _numbering() -> "defaultdict[Hashable, int]":
    return defaultdict(count(1).__next__, {"": 0})


def group_ids(columns: Columns, values: Indices) -> Indices:
    """Numbers the groups of mentions that share a document and a value."""
    return np.unique(columns["document"] << 32 | values, return_inverse=True)[1]


def _group_sizes(columns: Columns, values: Indices) -> Indices:
    groups = group_ids(columns, values)
    return np.bincount(groups)[groups]


def _entities(size: int, anaphors: Indices, antecedents: Indices) -> Indices:
    graph = coo_array((np.ones(len(anaphors)), (anaphors, antecedents)), shape=(size, size))
    return connected_components(graph, directed=False)[1].astype(np.int64) + 1


def mention_table(documents: Sequence[Document], gazetteer: Gazetteer) -> MentionTable | None:
    """The candidates worth scoring, or None. Their documents' `links` are the guide."""
    documents = list(documents)
    candidates = list(chain.from_iterable(document.candidates for document in documents))
    if not candidates:
        return None
    columns = _positions(documents, candidates)
    sieve_traits = _add_guide(columns, documents)
    encoded = [document.scratch["encoded"] for document in documents]
    cues = torch.cat([e.cues for e in encoded])
    given = np.array([document.given_spans is not None for document in documents])[columns["document"]]
    certain = np.fromiter((c.kind != "nominal" or c.animacy == "human" for c in candidates), bool)
    likely = cues.numpy()[columns["last"]][:, _ENDS].max(1) >= _LIKELY_MENTION
    kept = (given | certain | likely | (np.bincount(columns["precise"])[columns["precise"]] > 1)).nonzero()[0]
    if not len(kept):
        return None
    row_of = np.full(len(candidates) + 1, -1)
    row_of[kept] = np.arange(len(kept))
    columns = {name: values[kept] for name, values in columns.items()}
    columns["guide"] = row_of[columns["guide"]] + 1
    columns["row"] = np.arange(1, len(kept) + 1)
    candidates = [candidates[index] for index in kept.tolist()]

    attributes = np.array([*map(_attribute_traits, map(attrgetter(*_ATTRIBUTES), candidates))])
    columns |= zip(_ATTRIBUTES[:_COMPARED_ATTRIBUTES], attributes.T)
    syllable_sets, titles = _add_strings(columns, candidates, documents, gazetteer)
    _add_entity_facts(columns)
    rows = torch.cat([e.rows for e in encoded]).numpy()
    traits = [attributes, sieve_traits[kept, None], _counted_traits(columns, rows, titles)]

    first, last, word = (torch.from_numpy(columns[name]) for name in ("first", "last", "word"))
    morphemes, words = torch.cat([e.morphemes for e in encoded]), torch.cat([e.words for e in encoded])
    return MentionTable(
        columns,
        syllable_sets,
        torch.from_numpy(np.hstack(traits)),
        torch.from_numpy(rows[columns["last"], MORPHEME]),
        torch.cat([cues[first], cues[last]], 1) / 4,
        torch.cat([morphemes[first], morphemes[last], words[word]], 1),
    )


def _positions(documents: list[Document], candidates: list[Candidate]) -> Columns:
    """Where each candidate is, counted through the whole batch."""
    sizes = [len(document.candidates) for document in documents]
    owner = np.repeat(np.arange(len(documents)), sizes)

    def starts(lengths: Iterable[int]) -> Indices:
        return np.cumsum([0, *lengths])

    values = np.fromiter(chain.from_iterable(map(attrgetter(*_POSITIONS), candidates)), np.int64)
    columns = dict(zip(_POSITIONS, values.reshape(len(candidates), -1).T.copy()))
    morpheme_starts = starts(len(document.morphemes) for document in documents)
    word_starts = starts(len(document.words) for document in documents)
    text_starts = starts(len(document.clean.text) for document in documents)
    columns["document"], columns["document_start"] = owner, starts(sizes)[owner]
    columns["candidate"] = np.arange(len(owner)) - columns["document_start"]
    columns["has_before"] = columns["first"] > 0
    columns["first"] += morpheme_starts[owner]
    columns["last"] += morpheme_starts[owner]
    columns["has_after"] = columns["last"] + 1 < morpheme_starts[owner + 1]
    columns["word"] += word_starts[owner]
    heads = flat([document.words.heads for document in documents], word_starts)[columns["word"]]
    columns["governor"], columns["own_word"] = (heads + 1) * (heads > columns["word"]), columns["word"] + 1
    columns["sentence"] += 1
    columns["quotation"] += 1
    offsets = flat([document.morphemes.starts for document in documents], text_starts)[columns["first"]]
    breaks = (code_points("".join(document.clean.text for document in documents)) == ord("\n")).nonzero()[0]
    columns["line"] = breaks.searchsorted(offsets) + 1
    return columns


def _add_guide(columns: Columns, documents: list[Document]) -> Indices:
    """Adds what the sieves decided, and returns the trait of the sieve that linked each candidate."""
    size = len(columns["document"])
    shifts = np.cumsum([0, *(len(document.candidates) for document in documents)])
    anaphors = flat([[link.anaphor for link in document.links] for document in documents], shifts)
    antecedents = flat([[link.antecedent for link in document.links] for document in documents], shifts)
    sieves = [link.by for document in documents for link in document.links]
    precise = np.fromiter(map(PRECISE_SIEVES.__contains__, sieves), bool)
    columns["entity"] = _entities(size, anaphors, antecedents)
    columns["precise"] = _entities(size, anaphors[precise], antecedents[precise])
    columns["guide"] = np.full(size, -1)
    columns["guide"][anaphors[::-1]] = antecedents[::-1]
    for role in ("speaker", "addressee"):
        columns[role] = columns["entity"][columns[role] + columns["document_start"]] * (columns[role] >= 0)
    trait_of = {sieve: _trait("sieve", sieve) for sieve in set(sieves)}
    traits = np.zeros(size, np.int64)
    traits[anaphors[::-1]] = [trait_of[sieve] for sieve in reversed(sieves)]
    return traits


def _add_strings(
    columns: Columns, candidates: list[Candidate], documents: list[Document], gazetteer: Gazetteer
) -> tuple[NDArray[np.uint64], Indices]:
    """Adds ids of the mentions' strings and their parts. Returns each key's syllables and gazetteer code."""
    known = _numbering()
    for name, strings in zip(_STRINGS, zip(*map(attrgetter(*_STRINGS), candidates))):
        columns[name] = _ids(strings, known)
    words = [(candidate.name or candidate.key).split() or [""] for candidate in candidates]
    columns["first_word"] = _ids((split[0] for split in words), known)
    columns["last_word"] = _ids((split[-1] for split in words), known)

    keys = [candidate.key or " " for candidate in candidates]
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


def _add_entity_facts(columns: Columns) -> None:
    """Gives each mention what the rest of its precisely linked entity says of it."""
    entities = columns["precise"]
    for name in ("gender", "animacy", "type", "title"):
        facts = np.zeros(entities.max() + 1, np.int64)
        known = columns[name].nonzero()[0][::-1]
        facts[entities[known]] = columns[name][known]
        columns[f"entity_{name}"] = facts[entities]
    columns["is_human"] = columns["entity_animacy"] == _trait("animacy", "human")
    columns["is_name"] = columns["kind"] == _trait("kind", "name")
    columns["is_subject"] = np.isin(columns["role"], [_trait("role", "topic"), _trait("role", "subject")])


def _counted_traits(columns: Columns, rows: NDArray[np.int32], titles: Indices) -> Indices:
    first, last, owner = columns["first"], columns["last"], columns["document"]
    after = rows.take(last + 1, axis=0, mode="clip") * columns["has_after"][:, None]
    is_opening = np.zeros(len(owner), bool)
    is_opening[np.unique(group_ids(columns, columns["key"]), return_index=True)[1]] = True
    opens_text = np.bincount(columns["entity"], columns["candidate"] == 0)[columns["entity"]]
    contained = np.bincount(columns["entity"], columns["is_name"])[columns["entity"]]
    personal = (columns["person"] > 0) | (columns["quotation"] > 0)
    personal_share = np.bincount(owner, personal)[owner] / np.bincount(owner)[owner]
    values = {
        "title": titles,
        "length": bucket(columns["length"]),
        "morphemes": bucket(last - first),
        "last tag": rows[last, TAG],
        "tag before": rows[first - 1, TAG] * columns["has_before"],
        "tag after": after[:, TAG],
        "syllable after": after[:, FIRST_SYLLABLE] % 127,
        "repeats": bucket(_group_sizes(columns, columns["key"])) * 2 + is_opening,
        "head repeats": bucket(_group_sizes(columns, columns["head"])),
        "entity size": bucket(_group_sizes(columns, columns["entity"])),
        "entity names": bucket(contained.astype(np.int64)) * 2 + opens_text.astype(np.int64),
        "entity gender": columns["entity_gender"],
        "entity animacy": columns["entity_animacy"],
        "sentence": bucket(columns["sentence"].clip(0, 7)),
        "opening": columns["candidate"].clip(0, 2),
        "quoted": (columns["quotation"] > 0).astype(np.int64) + (columns["speaker"] > 0),
        "nested": np.append(False, first[1:] <= last[:-1]) * 2 + np.append(first[1:] <= last[:-1], False),
        "personal": (personal_share * 12).astype(np.int64).clip(0, 4),
    }
    return np.stack([(_trait(name, "") + 7 * value) % N_TRAITS for name, value in values.items()], 1)
