"""The working form of a mention, and of a link between two."""

from dataclasses import dataclass
from typing import NamedTuple

KINDS = ("name", "nominal", "pronoun", "determiner", "interrogative")
# From the particle after the mention. A "compound" has none, and modifies the next noun.
ROLES = ("topic", "subject", "object", "genitive", "dative", "adverbial", "predicate", "conjunct",
         "vocative", "compound", "other")  # fmt: skip
NUMERIC_TYPES = ("DT", "TI", "QT")
SUBJECT_ROLES = ("topic", "subject")
# What stands directly before the mention's span.
MODIFIERS = ("", "clause", "genitive", "quantifier", "noun")


@dataclass(slots=True)
class Candidate:
    """A span of morphemes that may refer to something. Unknown strings are empty, unknown attributes None."""

    first: int
    last: int  # inclusive; the end of the head noun, before particles
    kind: str = "nominal"

    key: str = ""  # for comparing: no spaces, determiner or ㈜; a pronoun's dictionary form
    head: str = ""  # the last noun, without 들 or 님
    name: str = ""  # a proper name as written, without its title
    title: str = ""  # 장관, 씨
    surname: str = ""  # Korean, or the letter of A씨
    type: str | None = None  # PS, LC, OG, DT, TI or QT
    semantic_class: str = ""  # one of lexicon.CLASSES
    number: str | None = None  # singular or plural
    gender: str | None = None  # male or female
    person: int | None = None
    animacy: str | None = None  # human, animal, thing, place or time
    honorific: str | None = None  # humble, plain or honorific
    determiner: str = ""  # 이, 그, 이번, 해당, ...
    generic: bool = False  # an everyday noun, whose repetition says little

    head_first: int = 0  # the first morpheme of the head noun
    word: int = 0  # the head's word
    sentence: int = 0
    role: str = "other"
    quotation: int = -1  # the number of the quoted speech it stands in
    bracketed: bool = False  # inside round brackets

    modifier: str = ""
    extent: int = 0  # the first morpheme of the whole phrase, with the modifiers that the tree gives it
    location: str = ""  # the place that qualifies it: 경기 for 경기도 광주
    particle: int = 0  # characters at its end that are a particle, though Kiwi left them in the noun
    speaker: int = -1  # the candidate that speaks its quotation; `apply_sieves` fills this and the next
    addressee: int = -1


class Link(NamedTuple):
    """Two candidates, by index, that refer to the same entity."""

    anaphor: int
    antecedent: int
    by: str  # the sieve or model
    score: float = 1.0
