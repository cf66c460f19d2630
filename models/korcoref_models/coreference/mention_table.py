"""The mentions of a batch of documents as arrays. Whatever can be known per mention is worked out here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from korcoref_core.candidate import Candidate
from korcoref_core.document import Document
from korcoref_models.analysis.features import MORPHEME, flat
from korcoref_models.analysis.gazetteer import Gazetteer, code_points
from korcoref_models.analysis.network import MENTION_CUES
from korcoref_models.batching import Indices
from korcoref_models.coreference.boundaries import start_options
from korcoref_models.coreference.columns import Columns, mean_by_key
from korcoref_models.coreference.guide import add_guide
from korcoref_models.coreference.strings import add_strings
from korcoref_models.coreference.traits import ATTRIBUTES, attribute_traits, counted_traits, trait

# A candidate is scored if the encoder gives it this logit or more of ending a mention.
_LIKELY_MENTION = -2.5
_ENDS = [MENTION_CUES.index("end"), MENTION_CUES.index("character_end")]
_COMPARED_ATTRIBUTES = 8
_POSITIONS = ("first", "last", "extent", "head_first", "word", "sentence", "quotation", "speaker",
              "addressee")  # fmt: skip


@dataclass(frozen=True)
class MentionTable:
    # `document` and `candidate` say which mention a row is. In columns of ids, 0 is unknown.
    columns: Columns
    syllable_sets: NDArray[np.uint64]  # a bit for each syllable of the key
    traits: Tensor  # ids of categorical features
    heads: Tensor  # the row of the head's vector
    cues: Tensor
    states: Tensor
    starts: Indices  # (mention, option), as `start_options` gives them
    start_cues: Tensor

    def __len__(self) -> int:
        return len(self.traits)


def mention_table(documents: Sequence[Document], gazetteer: Gazetteer) -> MentionTable | None:
    """The candidates worth scoring, or None. Their documents' `links` are the guide."""
    candidates = list(chain.from_iterable(document.candidates for document in documents))
    if not candidates:
        return None
    columns = _positions(documents, candidates)
    sieve_traits = add_guide(columns, documents)
    encoded = [document.scratch["encoded"] for document in documents]
    cues = torch.cat([e.cues for e in encoded])
    certain = np.fromiter((c.kind != "nominal" or c.animacy == "human" for c in candidates), bool)
    likely = cues.numpy()[columns["last"]][:, _ENDS].max(1) >= _LIKELY_MENTION
    linked = np.bincount(columns["precise"])[columns["precise"]] > 1
    kept = (columns["given"] | certain | likely | linked).nonzero()[0]
    if not len(kept):
        return None
    columns["seems_character"] = cues.numpy()[columns["last"], _ENDS[1]] > 0
    row_of = np.full(len(candidates) + 1, -1)
    row_of[kept] = np.arange(len(kept))
    columns = {name: values[kept] for name, values in columns.items()}
    columns["guide"] = row_of[columns["guide"]] + 1
    columns["row"] = np.arange(1, len(kept) + 1)
    candidates = [candidates[index] for index in kept.tolist()]

    attributes = np.array([*map(attribute_traits, map(attrgetter(*ATTRIBUTES), candidates))])
    columns |= zip(ATTRIBUTES[:_COMPARED_ATTRIBUTES], attributes.T)
    syllable_sets, titles = add_strings(columns, candidates, gazetteer)
    _add_entity_facts(columns)
    rows = torch.cat([e.rows for e in encoded]).numpy()
    columns["label"] = torch.cat([e.labels for e in encoded]).numpy()[columns["word"]]
    name_tags = torch.cat([e.name_tags for e in encoded]).numpy()
    columns["name_tag"], columns["next_name_tag"] = (
        name_tags.take(columns["last"] + n, mode="clip") for n in (0, 1)
    )
    traits = [attributes, sieve_traits[kept, None], counted_traits(columns, rows, titles)]

    starts = start_options(columns, rows)

    first, last, word = (torch.from_numpy(columns[name]) for name in ("first", "last", "word"))
    morphemes, words = _joined([e.morphemes for e in encoded]), _joined([e.words for e in encoded])
    states = [morphemes.index_select(0, first), morphemes.index_select(0, last), words.index_select(0, word)]
    return MentionTable(
        columns,
        syllable_sets,
        torch.from_numpy(np.hstack(traits)),
        torch.from_numpy(rows[columns["last"], MORPHEME]),
        torch.cat([cues[first], cues[last], mean_by_key(columns, cues[last])], 1) / 4,
        torch.cat(states, 1),
        starts,
        cues[torch.from_numpy(starts)] / 4,
    )


def _joined(parts: list[Tensor]) -> Tensor:
    """A very long document is a batch by itself, and its states are too large to copy."""
    return parts[0] if len(parts) == 1 else torch.cat(parts)


def _positions(documents: Sequence[Document], candidates: list[Candidate]) -> Columns:
    """Where each candidate is, counted through the whole batch."""
    sizes = [len(document.candidates) for document in documents]
    owner = np.repeat(np.arange(len(documents)), sizes)

    def starts(lengths: Iterable[int]) -> Indices:
        return np.cumsum([0, *lengths])

    values = np.fromiter(chain.from_iterable(map(attrgetter(*_POSITIONS), candidates)), np.int64)
    columns: Columns = dict(zip(_POSITIONS, values.reshape(len(candidates), -1).T.copy()))
    morpheme_starts = starts(len(document.morphemes) for document in documents)
    word_starts = starts(len(document.words) for document in documents)
    text_starts = starts(len(document.clean.text) for document in documents)
    columns["document"], columns["document_start"] = owner, starts(sizes)[owner]
    columns["candidate"] = np.arange(len(owner)) - columns["document_start"]
    columns["given"] = np.array([document.given_spans is not None for document in documents])[owner]
    columns["has_before"] = columns["first"] > 0
    columns["morpheme_start"] = morpheme_starts[owner]
    for name in ("first", "last", "extent", "head_first"):
        columns[name] += columns["morpheme_start"]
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


def _add_entity_facts(columns: Columns) -> None:
    """Gives each mention what the rest of its precisely linked entity says of it."""
    entities = columns["precise"]
    for name in ("gender", "animacy", "type", "title"):
        facts = np.zeros(entities.max() + 1, np.int64)
        known = columns[name].nonzero()[0][::-1]
        facts[entities[known]] = columns[name][known]
        columns[f"entity_{name}"] = facts[entities]
    columns["is_human"] = columns["entity_animacy"] == trait("animacy", "human")
    columns["said_human"] = columns["animacy"] == trait("animacy", "human")
    columns["is_compound"] = columns["role"] == trait("role", "compound")
    columns["is_nominal"] = columns["kind"] == trait("kind", "nominal")
    columns["is_name"] = columns["kind"] == trait("kind", "name")
    columns["is_subject"] = np.isin(columns["role"], [trait("role", "topic"), trait("role", "subject")])
