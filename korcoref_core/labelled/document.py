"""A text and its chains of mentions."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter

from korcoref_core.document import Document
from korcoref_core.errors import InputError

Span = tuple[int, int]


@dataclass(frozen=True)
class LabelledDocument:
    id: str
    text: str
    clusters: list[list[Span]]
    place: str = field(default="", compare=False, repr=False)  # the file and line, for messages
    tokens: Sequence[Span] = field(default=(), compare=False, repr=False)  # where the file had tokens

    def moved_onto(self, other: "LabelledDocument") -> "LabelledDocument":
        """These chains on another copy of the text, spaced differently or with its tokens masked."""
        if self.text == other.text:
            return self
        if "".join(self.text.split()) == "".join(other.text.split()):
            source, target = self._by_character(), other._by_character()
        elif self.tokens and len(self.tokens) == len(other.tokens):
            source, target = self, other
        else:
            raise InputError(f"{self.place}: the text of document {self.id!r} differs from {other.place}")
        ranges = ([source.token_range(span) for span in cluster] for cluster in self.clusters)
        clusters = [[(target.tokens[r[0]][0], target.tokens[r[-1]][1]) for r in chain] for chain in ranges]
        return replace(other, clusters=clusters, place=self.place)

    def token_range(self, span: Span) -> range:
        """The tokens that a span touches."""
        first = bisect_right(self.tokens, span[0], key=itemgetter(1))
        return range(first, bisect_left(self.tokens, span[1], key=itemgetter(0)))

    def _by_character(self) -> "LabelledDocument":
        return replace(self, tokens=[(at, at + 1) for at, c in enumerate(self.text) if not c.isspace()])


def labelled_from(document: Document, only_human: bool = False) -> LabelledDocument:
    """A resolved document's chains. One that failed has none."""
    clusters = [
        [(mention.start, mention.end) for mention in entity.mentions]
        for entity in ([] if document.failure else document.entities)
        if not only_human or entity.animacy == "human"
    ]
    return LabelledDocument(document.id, document.text, clusters)


def partition(clusters: Iterable[Iterable[Span]]) -> list[list[Span]]:
    """Sorted chains in which a repeated span keeps only its first place, as in the reference scorer."""
    seen: set[Span] = set()
    chains = []
    for cluster in clusters:
        if spans := {(start, end) for start, end in cluster} - seen:
            chains.append(sorted(spans))
            seen |= spans
    return chains
