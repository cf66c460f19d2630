"""Where a network overrules the rules' mentions: whether one is a mention, a person, and where it starts."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch

from korcoref_core.candidate import Candidate
from korcoref_models.coreference.columns import mean_by_key
from korcoref_models.coreference.mention_table import MentionTable
from korcoref_models.coreference.network import MentionLogits

# The least probability of being a mention that keeps one. A name that a particle follows always stays.
_BEFORE_A_NOUN = 0.35
_DESCRIPTION = 0.2
# The probabilities of being a person that overrule the rules, either way.
_PERSON = 0.5
_NO_PERSON = 0.4
_SURE_START = 0.5


class Correction(NamedTuple):
    candidate: int
    dropped: bool
    human: bool
    first: int


def corrections(table: MentionTable, logits: MentionLogits) -> Iterator[tuple[int, Correction]]:
    """The corrections that the probabilities call for, each with its document."""
    columns = table.columns
    own = torch.stack([logits.is_mention, logits.is_person], 1).sigmoid().cpu()
    shared = mean_by_key(columns, own).numpy()  # a word's other uses in the document are evidence too
    real, person = (own[:, 0].numpy() + shared[:, 0]) / 2, shared[:, 1]
    noun, said_human = columns["is_name"] | columns["is_nominal"], columns["said_human"]
    human = np.where(noun, person > np.where(said_human, _NO_PERSON, _PERSON), said_human)

    entity = columns["precise"]
    is_named_subject = np.bincount(entity, columns["is_subject"] & columns["is_name"])[entity] > 0
    least = np.where(columns["is_compound"], _BEFORE_A_NOUN, _DESCRIPTION * columns["is_nominal"])
    doubted = real < np.where(is_named_subject, least / 2, least)
    dropped = doubted & noun & ~human & ~columns["given"] & ~columns["vouched"]

    sureness, option = (part.numpy() for part in logits.starts.softmax(1).cpu().max(1))
    option = option * (sureness > _SURE_START)
    first = np.take_along_axis(table.starts, option[:, None], 1)[:, 0] - columns["morpheme_start"]
    rows = (dropped | (human != said_human) | (option > 0)).nonzero()[0]
    fields = (values[rows].tolist() for values in (columns["candidate"], dropped, human, first))
    return zip(columns["document"][rows].tolist(), map(Correction, *fields))


def corrected(candidate: Candidate, correction: Correction) -> Candidate:
    if correction.dropped:  # a lone name would still be reported
        return replace(candidate, kind="nominal") if candidate.kind == "name" else candidate
    candidate = replace(candidate, first=correction.first)
    if correction.human and candidate.animacy != "human":
        candidate.animacy, candidate.type = "human", "PS" if candidate.name else None
    elif candidate.animacy == "human" and not correction.human:
        candidate.animacy = candidate.type = candidate.gender = None
    return candidate
