"""Categorical features of a mention, hashed into one table of embeddings."""

from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from korcoref_models.analysis.features import FIRST_SYLLABLE, TAG, TITLE_END, TITLE_START
from korcoref_models.batching import Indices
from korcoref_models.coreference.columns import Columns, bucket, group_ids

N_TRAITS = 4096
ATTRIBUTES = ("kind", "type", "semantic_class", "number", "gender", "person", "animacy", "role", "honorific",
               "determiner", "generic", "bracketed", "modifier")  # fmt: skip


def trait(name: str, value: object) -> int:
    return crc32(f"{name}={value}".encode()) % N_TRAITS


@lru_cache(maxsize=50_000)
def attribute_traits(values: tuple[object, ...]) -> list[int]:
    return [0 if value in (None, "") else trait(name, value) for name, value in zip(ATTRIBUTES, values)]


def _group_sizes(columns: Columns, values: Indices) -> Indices:
    groups = group_ids(columns, values)
    return np.bincount(groups)[groups]


def counted_traits(columns: Columns, rows: NDArray[np.int32], titles: Indices) -> Indices:
    first, last, owner = columns["first"], columns["last"], columns["document"]
    after = rows.take(last + 1, axis=0, mode="clip") * columns["has_after"][:, None]
    same_key = group_ids(columns, columns["key"])
    is_opening = np.zeros(len(owner), bool)
    is_opening[np.unique(same_key, return_index=True)[1]] = True
    opens_text = np.bincount(columns["entity"], columns["candidate"] == 0)[columns["entity"]]
    contained = np.bincount(columns["entity"], columns["is_name"])[columns["entity"]]
    personal = (columns["person"] > 0) | (columns["quotation"] > 0)
    personal_share = np.bincount(owner, personal)[owner] / np.bincount(owner)[owner]
    values = {
        "title": titles,
        "title start": rows[first, TITLE_START],
        "title end": rows[last, TITLE_END],
        "in longer title": (rows[first, TITLE_START] > 0) * 2
        + (rows[last, TITLE_END] > 0)
        + 4 * (first == last),
        "listed": columns["listed"],
        "label": columns["label"],
        "name tag": columns["name_tag"],
        "next name tag": columns["next_name_tag"] * columns["has_after"],
        "as subject": bucket(np.bincount(same_key, columns["is_subject"]).astype(np.int64))[same_key],
        "standing alone": bucket(np.bincount(same_key, ~columns["is_compound"]).astype(np.int64))[same_key],
        "length": bucket(columns["length"]),
        "morphemes": bucket(last - first),
        "last tag": rows[last, TAG],
        "tag before": rows[first - 1, TAG] * columns["has_before"],
        "tag after": after[:, TAG],
        "syllable after": after[:, FIRST_SYLLABLE] % 127,
        "repeats": bucket(np.bincount(same_key)[same_key]) * 2 + is_opening,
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
    return np.stack([(trait(name, "") + 7 * value) % N_TRAITS for name, value in values.items()], 1)
