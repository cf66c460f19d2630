"""The multi-pass sieve: rules that link mentions, from the most precise to the least."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from korcoref_core.document import Document
from korcoref_core.errors import UsageError
from korcoref_core.quotations import add_speakers
from korcoref_core.sieves import acronyms, constructs, determiners, heads, person_names, pronouns, strings
from korcoref_core.sieves.resolution import Resolution

__all__ = ["DEFAULT_SIEVES", "PRECISE_SIEVES", "SIEVES", "apply_sieves", "check_sieves"]


class _Sieve(NamedTuple):
    apply: Callable[[Resolution], None]
    precision: float  # roughly, between mentions that the corpora label; the score of its links
    use: str = "default"  # "precise": a neural resolver keeps its links; "optional": only when named


_SIEVES = {
    sieve.apply.__name__: sieve
    for sieve in [
        _Sieve(constructs.defined_term, 0.95, "precise"),
        _Sieve(constructs.bracket_alias, 0.85, "precise"),
        _Sieve(strings.exact_name, 0.95, "precise"),
        _Sieve(person_names.surname_title, 0.95, "precise"),
        _Sieve(person_names.partial_name, 0.8, "precise"),
        _Sieve(strings.place_name, 0.75, "precise"),
        _Sieve(acronyms.acronym, 0.8, "precise"),
        _Sieve(acronyms.short_form, 0.6, "precise"),
        _Sieve(constructs.side, 0.9, "precise"),
        _Sieve(constructs.original_spelling, 0.8),
        _Sieve(strings.exact_string, 0.95),
        _Sieve(constructs.copula, 0.55, "optional"),
        _Sieve(constructs.role_appositive, 0.3, "optional"),
        _Sieve(heads.strict_head_a, 0.9),
        _Sieve(heads.strict_head_b, 0.8, "optional"),
        _Sieve(heads.strict_head_c, 0.8, "optional"),
        _Sieve(heads.proper_head, 0.7),
        _Sieve(heads.relaxed_head, 0.8),
        _Sieve(determiners.determiner_head, 0.9, "precise"),
        _Sieve(determiners.determiner_class, 0.55, "precise"),
        _Sieve(pronouns.reported_speaker, 0.9, "precise"),
        _Sieve(pronouns.speaker, 0.85),
        _Sieve(pronouns.personal_pronoun, 0.8),
        _Sieve(pronouns.reflexive, 0.9, "precise"),
        _Sieve(pronouns.distant_reflexive, 0.65),
        _Sieve(pronouns.demonstrative, 0.9, "precise"),
        _Sieve(pronouns.pronoun_string, 0.7),
        _Sieve(pronouns.interrogative, 0.1, "optional"),
    ]
}
SIEVES = tuple(_SIEVES)
DEFAULT_SIEVES = tuple(name for name, sieve in _SIEVES.items() if sieve.use != "optional")
PRECISE_SIEVES = frozenset(name for name, sieve in _SIEVES.items() if sieve.use == "precise")


def check_sieves(names: Iterable[str] | None) -> None:
    for name in names or ():
        if name not in _SIEVES:
            raise UsageError(f"unknown sieve {name!r}; the sieves are {', '.join(SIEVES)}")


def apply_sieves(document: Document, names: tuple[str, ...] | None = None) -> None:
    """Replaces `links` with those of the named sieves, which run in the order of `SIEVES`."""
    check_sieves(names)
    chosen = DEFAULT_SIEVES if names is None else names
    add_speakers(document)
    resolution = Resolution(document)
    for name, sieve in _SIEVES.items():
        if name in chosen:
            resolution.sieve, resolution.score = name, sieve.precision
            sieve.apply(resolution)
    document.links = resolution.links
