"""Corrects the spaces of texts, as a stage and for `korcoref space`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from korcoref_core.clean_text import CleanText, Edit
from korcoref_core.cleaning import clean
from korcoref_core.document import Document
from korcoref_core.space_guards import permitted_edits
from korcoref_models.model_folder import load_part
from korcoref_models.spacing.characters import LINE_BREAK, Characters, Windows
from korcoref_models.spacing.gate import Gate
from korcoref_models.spacing.networks import Tagger
from korcoref_models.spacing.tagging import load_tagger, word_starts

# How much more than even odds the tagger needs to overrule the writer, in log odds.
_TO_REMOVE = 4.0
_TO_ADD_AMONG_SPACES = 4.0


@dataclass(frozen=True)
class Spacer:
    """`on` reads every line, and adds and removes spaces. `auto` only adds, to sentences that lack many."""

    gate: Gate
    tagger: Callable[[], Tagger]  # built on first use, which clean text may never reach
    mode: str

    @classmethod
    def load(cls, model: str | None = None, device: str = "cpu", mode: str = "auto") -> "Spacer":
        gate = Gate(load_part(model, "spacing")[0]["space_odds"].numpy())
        return cls(gate, cache(partial(load_tagger, model, device)), mode)

    def __call__(self, documents: list[Document]) -> None:
        for document, edits in zip(documents, self.edits([document.clean.text for document in documents])):
            if edits:
                document.clean = document.clean.edited(edits)

    def respace(self, texts: Sequence[str]) -> list[str]:
        """The texts as they were given, but for their spaces."""
        copies = [clean(text) for text in texts]
        return [
            CleanText(text).edited(_in_original(text, copy, edits)).text
            for text, copy, edits in zip(texts, copies, self.edits([copy.text for copy in copies]))
        ]

    def edits(self, texts: Sequence[str]) -> list[list[Edit]]:
        if self.mode == "off" or not texts:
            return [[] for _ in texts]
        characters = Characters.of(texts)
        bounds = np.cumsum([0] + [len(text) + 1 for text in texts])
        sentences = self.gate(characters, np.searchsorted(characters.offsets, bounds[:-1]))
        suspect = np.repeat(sentences.lacks_spaces, sentences.ends - sentences.starts)
        chosen = (suspect | (self.mode == "on")) & (characters.codes != LINE_BREAK)
        if not chosen.any():
            return [[] for _ in texts]
        edges = np.flatnonzero(np.diff(chosen, prepend=False))
        has_spaces = np.repeat(sentences.spaces > 0, sentences.ends - sentences.starts)
        bias = np.where(characters.spaced, _TO_REMOVE, -_TO_ADD_AMONG_SPACES * (has_spaces & ~suspect))
        starts = word_starts(self.tagger(), characters, Windows.over(edges[::2], edges[1::2]), bias)
        if self.mode == "auto":
            starts |= characters.spaced
        changes = characters.offsets[starts != characters.spaced]
        by_text = np.split(changes, np.searchsorted(changes, bounds[1:-1]))
        return [
            list(permitted_edits(text, (positions - offset).tolist())) if len(positions) else []
            for text, positions, offset in zip(texts, by_text, bounds)
        ]


def _in_original(text: str, copy: CleanText, edits: list[Edit]) -> Iterator[Edit]:
    for position, _, replacement in edits:
        start, end = copy.original_span(position, position + 1)
        if replacement:
            # After whatever cleaning dropped, which may be the second half of an emoji.
            yield start, start, replacement
        elif text[start:end] == " ":  # not something that only cleaning made a space
            yield start, end, ""
