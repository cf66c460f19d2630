"""Labelled and unlabelled sentences as arrays."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from korcoref_core.cleaning import clean
from korcoref_core.document import Document
from korcoref_core.errors import InputError
from korcoref_core.files import read_json_lines
from korcoref_core.labelled import read_labelled
from korcoref_core.morphology import add_morphemes, morpheme_span
from korcoref_core.treebanks import read_trees
from korcoref_models.analysis.features import Featurizer, Sentences
from korcoref_models.analysis.network import MENTION_CUES, NAME_TYPES
from korcoref_models.crf import bio_tags

# The columns of the targets, one row per morpheme. A word's arc is on its first morpheme.
NAME_TAG, ARC_LENGTH, LABEL, CUES = range(4)
N_TARGETS = CUES + len(MENTION_CUES)
UNLABELLED = -1

_PHRASES = "NP VP VNP AP DP IP X L R".split()  # noqa: SIM905
SEJONG_LABELS = [p + f for p in _PHRASES for f in ("", "_SBJ", "_OBJ", "_MOD", "_AJT", "_CMP", "_CNJ")]
UD_LABELS = (  # noqa: SIM905
    "dep acl advcl advmod amod appos aux case cc ccomp compound conj cop csubj det discourse dislocated "
    "fixed flat iobj mark nmod nsubj nummod obj obl root xcomp"
).split()

Targets = NDArray[np.int32]
Labelled = Iterator[tuple[Document, Targets]]


@dataclass(frozen=True)
class Corpus:
    sentences: Sentences
    targets: Targets

    @classmethod
    def concatenate(cls, parts: list["Corpus"]) -> "Corpus":
        sentences = Sentences.concatenate([part.sentences for part in parts])
        return cls(sentences, np.concatenate([part.targets for part in parts]))


def _analysed(text: str, *, one_sentence: bool = False) -> tuple[Document, Targets]:
    document = Document(text, clean=clean(text))
    add_morphemes(document, sentence_per_line=one_sentence)
    return document, np.full((len(document.morphemes), N_TARGETS), UNLABELLED, np.int32)


def _texts(path: str) -> Labelled:
    return (_analysed(record["text"]) for record in read_json_lines(path, "text"))


def _names(path: str) -> Labelled:
    for number, record in enumerate(read_json_lines(path, "text", "entities"), 1):
        document, targets = _analysed(record["text"], one_sentence=True)
        spans = []
        for start, end, kind in record["entities"]:
            if kind not in NAME_TYPES or not 0 <= start < end <= len(document.text):
                raise InputError(f"{path}, record {number}: bad named entity {[start, end, kind]}")
            if span := morpheme_span(document, start, end):
                spans.append((*span, NAME_TYPES.index(kind)))
        targets[:, NAME_TAG] = bio_tags(len(targets), spans)
        yield document, targets


def _trees(path: str) -> Labelled:
    label_ids = {label: number for number, label in enumerate(SEJONG_LABELS + UD_LABELS)}
    for tree in read_trees(path):
        document, targets = _analysed(" ".join(tree.words), one_sentence=True)
        # Kiwi joins a few words, and very long sentences are cut: those teach no arcs.
        if document.sentence_bounds == [0, len(tree.words)]:
            firsts = document.words.bounds[:-1]
            targets[firsts, ARC_LENGTH] = [max(head - word, 0) for word, head in enumerate(tree.heads)]
            other = label_ids["X" if tree.is_sejong else "dep"]
            targets[firsts, LABEL] = [label_ids.get(label, other) for label in tree.labels]
        yield document, targets


def _mentions(path: str, cues: tuple[str, ...]) -> Labelled:
    columns = [CUES + MENTION_CUES.index(cue) for cue in cues]
    for labelled in read_labelled(path):
        document, targets = _analysed(labelled.text)
        targets[:, columns] = 0
        for cluster in labelled.clusters:
            for first, last in filter(None, (morpheme_span(document, *span) for span in cluster)):
                for column, row in zip(columns if len(cluster) > 1 else columns[:2], (first, last, last)):
                    targets[row, column] = 1
        yield document, targets


READERS: dict[str, Callable[[str], Labelled]] = {
    "text": _texts,
    "names": _names,
    "trees": _trees,
    "mentions": partial(_mentions, cues=("start", "end", "recurring_end")),
    "characters": partial(_mentions, cues=("character_start", "character_end")),
}


def prepare(kind: str, path: str, featurizer: Featurizer) -> Corpus:
    parts = []
    labelled = iter(tqdm(READERS[kind](path), desc=Path(path).name, disable=None))
    while chunk := list(islice(labelled, 200)):
        documents, targets = zip(*chunk)
        parts.append(Corpus(featurizer(documents), np.concatenate(targets)))
    if not parts:
        raise InputError(f"{path} is empty")
    return Corpus.concatenate(parts)
