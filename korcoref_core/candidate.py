"""The working form of a mention, and of a link between two."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(slots=True)
class Candidate:
    """A span of morphemes that may refer to something."""

    first: int
    last: int  # inclusive; the end of the head noun, before particles
    kind: str = "nominal"  # name, nominal, pronoun, determiner or interrogative


class Link(NamedTuple):
    """Two candidates, by index, that refer to the same entity."""

    anaphor: int
    antecedent: int
    by: str  # the sieve or model
    score: float = 1.0
