"""Joins the tagger's outermost spans with the rules' mentions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from korcoref_core.candidate import SUBJECT_ROLES, Candidate
from korcoref_core.document import Document
from korcoref_core.mentions import layout_of, make_candidate
from korcoref_core.sieves import PRECISE_SIEVES, apply_sieves
from korcoref_models.mention_tagging.spans import Span, in_order

_NEEDED_KINDS = frozenset({"name", "pronoun", "determiner"})
_NEEDED_ROLES = frozenset({*SUBJECT_ROLES, "dative", "vocative"})


def merge_with_rules(document: Document, spans: Sequence[Span]) -> list[Candidate]:
    """The spans, the rule mentions inside them, and those needed anyway. No two end together.

    A span that cannot be a mention gives way to the rule mentions whose heads it touches.
    """
    phrases: list[Candidate] = document.scratch["phrases"]
    needed = {phrase.last: phrase for phrase in _needed(document, phrases)}
    sound = list(_sound(document, spans, list(needed.values())))
    tagged = {at for first, last in spans for at in range(first, last + 1)}
    span_of = {at: (first, last) for first, last in sound for at in range(first, last + 1)}
    by_last = {
        phrase.last: phrase
        for phrase in phrases
        if (phrase.last in tagged or phrase.head_first in tagged)
        and span_of.get(phrase.first) == span_of.get(phrase.last)
    }
    for first, last in sound:
        if last not in by_last or by_last[last].first != first:
            by_last[last] = make_candidate(document, first, last)
    return in_order((by_last | needed).values())


def _needed(document: Document, phrases: Sequence[Candidate]) -> Iterator[Candidate]:
    """What the tagger may not drop or change. It learns from Wikipedia, and misses these in other prose."""
    trial = replace(document, candidates=in_order(phrases))
    apply_sieves(trial, tuple(PRECISE_SIEVES))
    linked = {trial.candidates[end].last for link in trial.links for end in (link.anaphor, link.antecedent)}
    for phrase in phrases:
        argument = phrase.semantic_class and phrase.role in _NEEDED_ROLES
        if phrase.kind in _NEEDED_KINDS or argument or phrase.last in linked:
            yield phrase


def _sound(document: Document, spans: Sequence[Span], needed: Sequence[Candidate]) -> Iterator[Span]:
    """The spans that end with a noun, and cut neither a noun, a needed mention nor a pair of brackets."""
    layout = layout_of(document)
    wholes = [(first, stop - 1) for first, stop in layout.nouns()]
    wholes += [(phrase.first, phrase.last) for phrase in needed]
    starts = {first for first, _ in wholes}
    ends = {last for _, last in wholes} | {phrase.last for phrase in document.scratch["phrases"]}
    starts -= {at for first, last in wholes for at in range(first + 1, last + 1)}
    ends -= {at for phrase in needed for at in range(phrase.first, phrase.last)}
    closers = layout.brackets.closers
    partners = closers | {closer: opener for opener, closer in closers.items()}
    for first, last in spans:
        paired = all(first <= partners.get(at, at) <= last for at in range(first, last + 1))
        if paired and last in ends and first in starts:
            yield first, last
