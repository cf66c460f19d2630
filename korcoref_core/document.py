"""A document and the layers that the stages add to it.

Layers are columns (parallel lists) because an object per morpheme is too slow. Their offsets point into
`Document.clean`; only `Document.entities` points into the user's text.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from korcoref_core.candidate import Candidate, Link
from korcoref_core.clean_text import CleanText
from korcoref_core.entities import Entity


@dataclass(slots=True)
class Morphemes:
    """Kiwi's morphemes. Those of a contraction (됐다) overlap, and a dropped copula (가수다) is empty."""

    forms: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)  # Kiwi's, without the -I and -R suffixes
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    words: list[int] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.forms)


@dataclass(slots=True)
class Words:
    """Eojeols. Word w holds morphemes `bounds[w]` to `bounds[w + 1]`, exclusive."""

    bounds: list[int] = field(default_factory=lambda: [0])
    sentences: list[int] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)  # a later word of the document; -1 for a root
    labels: list[str] = field(default_factory=list)  # Sejong's: NP_SBJ, VP_MOD, ...

    def __len__(self) -> int:
        return len(self.sentences)


class NamedEntity(NamedTuple):
    first: int  # morphemes, inclusive
    last: int
    type: str  # PS, LC, OG, DT, TI or QT


class Failure(NamedTuple):
    stage: str
    reason: str


@dataclass(slots=True, repr=False)
class Document:
    text: str
    id: str = ""
    # Spans of `text` that replace mention detection, for scoring with gold mentions and for `link`.
    given_spans: list[tuple[int, int]] | None = None

    clean: CleanText = field(default_factory=CleanText)
    morphemes: Morphemes = field(default_factory=Morphemes)
    words: Words = field(default_factory=Words)
    # Sentence s holds words `sentence_bounds[s]` to `sentence_bounds[s + 1]`, exclusive.
    sentence_bounds: list[int] = field(default_factory=lambda: [0])
    named_entities: list[NamedEntity] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)  # sorted by (first, -last)
    links: list[Link] = field(default_factory=list)  # in the order they were made
    entities: list[Entity] = field(default_factory=list)

    # What one stage leaves for later ones, such as encoder states. Emptied after the last stage.
    scratch: dict[str, Any] = field(default_factory=dict)
    failure: Failure | None = None

    def __repr__(self) -> str:
        return f"Document(id={self.id!r}, text={self.text[:40]!r}, entities={len(self.entities)})"

    def _repr_html_(self) -> str:
        from korcoref_core.rendering import notebook_html

        return notebook_html(self.text, self.entities)

    def resolved_text(self, min_score: float | None = None) -> str:
        """The text with names in place of the pronouns and short references linked this surely."""
        from korcoref_core.resolved_text import DEFAULT_MIN_SCORE, resolved_text

        return resolved_text(self, DEFAULT_MIN_SCORE if min_score is None else min_score)

    @property
    def n_words(self) -> int:
        return len(self.words)

    @property
    def sentence_starts(self) -> list[int]:
        """Where each sentence starts in the user's text."""
        return [self.word_span(word)[0] for word in self.sentence_bounds[:-1]]

    def surface(self, first: int, last: int) -> str:
        """The cleaned text of morphemes `first` to `last`, inclusive."""
        return self.clean.text[self.morphemes.starts[first] : self.morphemes.ends[last]]

    def span(self, first: int, last: int) -> tuple[int, int]:
        """The offsets in the user's text of morphemes `first` to `last`, inclusive."""
        return self.clean.original_span(self.morphemes.starts[first], self.morphemes.ends[last])

    def word_span(self, word: int) -> tuple[int, int]:
        return self.span(self.words.bounds[word], self.words.bounds[word + 1] - 1)
