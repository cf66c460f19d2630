"""Where the ranker overrules the rules' mentions: whether one is a mention, a person, and where it starts."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from korcoref_core.candidate import Candidate
from korcoref_models.coreference.columns import mean_by_key
from korcoref_models.coreference.mention_table import MentionTable
from korcoref_models.coreference.network import MentionLogits

H = dict(frag=0.35, nom=0.2, name=0.0, up=0.5, down=0.3, start=0.5, mix=0, acts=1)


class Correction(NamedTuple):
    candidate: int
    dropped: bool
    human: bool
    first: int


def corrections(table: MentionTable, logits: MentionLogits) -> Iterator[tuple[int, Correction]]:
    """The corrections that the probabilities call for, each with its document."""
    columns, real = table.columns, logits.is_mention.sigmoid().cpu().numpy()
    person = mean_by_key(columns, logits.is_person.sigmoid().cpu()[:, None])[:, 0].numpy()
    noun = columns["is_name"] | columns["is_nominal"]
    human = np.where(
        noun, person > np.where(columns["said_human"], H["down"], H["up"]), columns["said_human"]
    )
    least = np.where(columns["is_compound"], H["frag"], np.where(columns["is_name"], H["name"], H["nom"]))
    entity = columns["precise"]
    acts = np.bincount(entity, columns["is_subject"] & columns["is_name"])[entity] > 0
    real = (
        H["mix"] * mean_by_key(columns, logits.is_mention.sigmoid().cpu()[:, None])[:, 0].numpy()
        + (1 - H["mix"]) * real
    )
    least = np.where(acts, least * H["acts"], least)
    dropped = noun & ~human & ~columns["given"] & ~columns["vouched"] & (real < least)
    sureness, option = (part.numpy() for part in logits.starts.softmax(1).cpu().max(1))
    option = option * (sureness > H["start"])
    first = np.take_along_axis(table.starts, option[:, None], 1)[:, 0] - columns["morpheme_start"]
    rows = (dropped | (human != columns["said_human"]) | (option > 0)).nonzero()[0]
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
