"""Labelled documents as the pairs that the network sees, with the right answer for each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from korcoref_core.document import Document
from korcoref_core.errors import InputError
from korcoref_core.labelled import LabelledDocument
from korcoref_core.morphology import morpheme_span
from korcoref_core.scoring import align
from korcoref_models.analysis.gazetteer import Gazetteer
from korcoref_models.batching import Indices
from korcoref_models.coreference.mention_table import mention_table
from korcoref_models.coreference.pairs import PairMaker

UNKNOWN = -1


@dataclass(frozen=True)
class Examples:
    keys: Sequence[LabelledDocument]
    documents: Sequence[Document]
    only_people: bool  # whether the labels leave everything else out
    make_pairs: PairMaker
    answers: Tensor  # (mention, slot): whether that antecedent is right
    about_mentions: Tensor  # per mention: whether it is one, whether it is a person, and its start option
    anaphors: Indices  # the mentions that the labels speak of

    @classmethod
    def of(
        cls,
        keys: Sequence[LabelledDocument],
        documents: Sequence[Document],
        only_people: bool,
        gazetteer: Gazetteer,
    ) -> "Examples":
        table = mention_table(documents, gazetteer)
        if table is None:
            raise InputError("the labelled documents have no mentions")
        columns, make_pairs = table.columns, PairMaker(table)
        bounds = columns["document"].searchsorted(np.arange(len(documents) + 1))
        entities, firsts = np.array(
            [
                label
                for key, document, start, stop in zip(keys, documents, bounds, bounds[1:])
                for label in gold_labels(key, document, columns["candidate"][start:stop])
            ]
        ).T
        labelled, antecedents = entities != UNKNOWN, make_pairs.antecedents
        answers = (entities[antecedents] == entities[:, None]) & (antecedents >= 0) & labelled[:, None]
        known = labelled | columns["is_human"] | (not only_people)
        is_person = columns["said_human"]
        if only_people:  # a description of someone who is no character has no label either
            is_person = np.where(~labelled & is_person & ~columns["is_name"], UNKNOWN, labelled)
        right_start = table.starts == (firsts + columns["morpheme_start"])[:, None]
        start = np.where(labelled & right_start.any(1), right_start.argmax(1), UNKNOWN)
        about = np.column_stack([np.where(known, labelled, UNKNOWN), is_person, start])
        tensors = torch.from_numpy(answers), torch.from_numpy(about)
        return cls(keys, documents, only_people, make_pairs, *tensors, known.nonzero()[0])


def gold_labels(key: LabelledDocument, document: Document, chosen: Indices) -> Iterator[tuple[int, int]]:
    """The labelled entity of each chosen candidate, and the morpheme with which its label starts."""
    entity_of = {span: number for number, cluster in enumerate(key.clusters) for span in cluster}
    candidates = (document.candidates[index] for index in chosen.tolist())
    spans = [document.span(candidate.first, candidate.last) for candidate in candidates]
    matches = align(key.text, spans, list(entity_of))
    for span in spans:
        if span in matches and (morphemes := morpheme_span(document, *matches[span])):
            yield entity_of[matches[span]], morphemes[0]
        else:
            yield UNKNOWN, UNKNOWN
