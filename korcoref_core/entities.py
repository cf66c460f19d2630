"""What users get. Offsets count code points of the text as they gave it, end exclusive."""

from dataclasses import dataclass


@dataclass(slots=True)
class Mention:
    start: int
    end: int
    head_start: int
    head_end: int
    text: str
    kind: str  # name, nominal, pronoun, determiner or interrogative
    sentence: int
    linked_by: str | None = None  # the sieve or model; None where the mention opens its entity
    score: float | None = None


@dataclass(slots=True)
class Entity:
    entity_id: int
    name: str  # without a title
    mentions: list[Mention]
    title: str | None = None
    type: str | None = None  # PS, LC, OG, DT, TI or QT
    number: str | None = None  # singular or plural
    gender: str | None = None  # male or female
    person: int | None = None
    animacy: str | None = None  # human, animal, thing, place or time
    salience: float = 0.0
    full_name: bool = False  # whether `name` identifies it outside its document, unlike 김 씨 or A사
    kb_id: str | None = None
    kb_title: str | None = None

    @property
    def n_mentions(self) -> int:
        return len(self.mentions)
