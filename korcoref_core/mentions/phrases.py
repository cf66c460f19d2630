"""Joins neighbouring nouns into the candidates of a document."""

import re

from korcoref_core.candidate import Candidate
from korcoref_core.lexicon import ANIMACY_OF_CLASS, NOUNS, PLACES, PRONOUNS, TITLE_CLASSES, WORDS
from korcoref_core.mentions.attributes import (
    DETERMINER_WORD,
    STOP,
    after_brackets,
    describe,
    is_named_by_ending,
    make_name,
)
from korcoref_core.mentions.layout import Layout
from korcoref_core.mentions.people import People, is_title
from korcoref_core.names import usual_place

MAX_COMPOUND_WORDS = 6
# Endings that are no part of a mention: 삼성측, 1990년경.
_LOOSE_ENDINGS = frozenset({"측", "쯤", "께", "경", "씩", "끼리", "간", "등", "내", "네", "뿐", "짜리"})
_MODIFIER_BEFORE = {"g": "clause", "e": "genitive", "m": "quantifier", "M": "quantifier"}
_EDITION = re.compile(r"(?:19|20)\d\d년?도?|제?\d+[회차기대]")
_HAS_EDITIONS = frozenset({"event", "incident", "prize", "document", "project"})
_MENTION_KINDS = frozenset({"name", "nominal", "pronoun", "determiner", "interrogative"})
_TRANSPARENT = WORDS["transparent"]


def find_phrases(layout: Layout) -> list[Candidate]:
    """A candidate for every noun that can head a mention, with its largest span."""
    forms, letters = layout.document.morphemes.forms, layout.tag_letters
    people = People(layout)
    found: list[Candidate] = []
    run: list[Candidate] = []  # the nouns directly before this one, with no particle between
    run_end = -1
    for first, stop in layout.nouns():
        if letters[stop] == "v":  # the root of a verb: 개발하다
            continue
        last = stop - 1
        loose = (
            letters[last] in "xb"
            and last > first
            and forms[last] in _LOOSE_ENDINGS
            and last not in layout.types
        )
        noun = describe(layout, first, last - 1 if loose else last)
        if loose:
            noun.role = describe(layout, first, last).role

        if first != run_end:
            run = _run_across_brackets(layout, found, noun) if letters[first - 1] in "oO" else []
        if run:
            _join(layout, people, run, noun)
        else:
            noun.modifier = _MODIFIER_BEFORE.get(letters[first - 1], "")
            if (
                noun.modifier == "genitive"
                and found
                and found[-1].type == "LC"
                and found[-1].last == first - 2
            ):
                noun.location = usual_place(found[-1].key)
        if noun.kind == "nominal":
            _promote(layout, noun)
        found.append(noun)
        if noun.role == "compound" and letters[stop] != "o":
            run.append(noun)
            run_end = stop
    return [noun for noun in found if noun.kind in _MENTION_KINDS]


def _run_across_brackets(layout: Layout, found: list[Candidate], noun: Candidate) -> list[Candidate]:
    """Reads ㈜ written out, and a name whose title comes after its age: (주)누리, 박모(34) 씨."""
    forms = layout.document.morphemes.forms
    if noun.first >= 3 and "".join(forms[noun.first - 3 : noun.first]) in WORDS["legal_form"]:
        found[-1].kind = STOP
        make_name(layout, noun, "OG")
    elif is_title(noun):
        for earlier in found[-1:-6:-1]:
            if not earlier.bracketed:
                return [earlier] if after_brackets(layout, earlier.last) == noun.first else []
    return []


def _join(layout: Layout, people: People, run: list[Candidate], noun: Candidate) -> None:
    previous = run[-1]
    if is_title(noun) and (holder := people.holder_of(noun, run)) is not None:
        people.join(run[holder], noun)
        for inner in run[holder:]:
            if inner is run[holder] or inner.kind != "name":
                inner.kind = STOP
        return
    if noun.key in _TRANSPARENT and previous.kind != DETERMINER_WORD:  # 삼성 측은, 그 자신이
        previous.role, noun.kind = noun.role, STOP
        return
    if previous.semantic_class in TITLE_CLASSES and previous.kind == "nominal":
        people.add_leading_title(previous, noun)
    if previous.key in WORDS["legal_form"] and noun.kind in ("name", "nominal"):
        previous.kind = STOP
        make_name(layout, noun, "OG")
    elif previous.kind == DETERMINER_WORD:
        _add_determiner(previous, noun)
    elif noun.kind == "name":
        _qualify_name(previous, noun)
    elif noun.kind == "nominal" and noun.type is None:
        _extend_compound(layout, run, noun)


def _add_determiner(determiner: Candidate, noun: Candidate) -> None:
    pronoun = PRONOUNS.get(determiner.key + noun.key)
    if pronoun and pronoun.animacy != "human":  # 이 곳, 그 해
        noun.kind, noun.key, noun.semantic_class = (
            "pronoun",
            determiner.key + noun.key,
            pronoun.semantic_class,
        )
        noun.animacy = pronoun.animacy
    elif noun.kind == "nominal" or (noun.kind == STOP and noun.key in NOUNS):
        noun.kind, noun.determiner = "determiner", determiner.key
    else:
        return
    noun.first, noun.modifier = determiner.first, determiner.modifier


def _qualify_name(previous: Candidate, name: Candidate) -> None:
    """A name takes in its edition or its province, and the earlier words of a foreign name."""
    if (
        previous.type in ("DT", "QT")
        and name.semantic_class in _HAS_EDITIONS
        and _EDITION.fullmatch(previous.key)
    ):
        _absorb(previous, name)
    elif previous.type == "LC" or previous.key in PLACES:
        if name.type != "PS":
            name.location = usual_place(previous.key)
        in_province = PLACES.get(previous.key, ("",))[0] == "province" and name.key not in PLACES
        if in_province and name.type in ("LC", None) and name.semantic_class in ("region", ""):
            name.first, name.modifier = previous.first, previous.modifier
            name.type, name.animacy, name.semantic_class = "LC", "place", "region"
    elif previous.kind == "name" and not previous.type and not previous.semantic_class and not previous.title:
        if name.type is None or (name.type == "PS" and not name.surname):
            _absorb(previous, name)
    else:
        name.modifier = "noun"


def _absorb(previous: Candidate, name: Candidate) -> None:
    name.first, name.modifier, name.location = previous.first, previous.modifier, previous.location
    name.key = previous.key + name.key
    name.name = f"{previous.name or previous.key} {name.name or name.head}"
    previous.kind = STOP


def _extend_compound(layout: Layout, run: list[Candidate], noun: Candidate) -> None:
    """A common noun takes in the nouns before it that the tree attaches to it."""
    previous = run[-1]
    head_word = layout.document.words.heads[previous.word]
    if previous.type == "QT" or previous.type == "DT":
        if noun.semantic_class in _HAS_EDITIONS and _EDITION.fullmatch(previous.key):
            noun.first, noun.key, noun.generic = previous.first, previous.key + noun.key, False
        elif previous.type == "QT":
            noun.modifier = "quantifier"
        return
    if previous.kind in (STOP, "pronoun", "interrogative") or previous.animacy == "time":
        noun.modifier = {
            "pronoun": "genitive",
            STOP: _MODIFIER_BEFORE.get(layout.tag_letters[previous.last], ""),
        }.get(previous.kind, "")
        return
    if len(run) >= MAX_COMPOUND_WORDS or head_word > noun.word + 2 or previous.type == "PS":
        noun.modifier = "noun"
        return
    noun.first, noun.key, noun.generic = previous.first, previous.key + noun.key, False
    noun.modifier = previous.modifier
    noun.location = usual_place(previous.key) if previous.type == "LC" else previous.location
    if previous.kind == "determiner":
        noun.kind, noun.determiner = "determiner", previous.determiner
    elif previous.kind == "name" and noun.semantic_class in _NAMED_AFTER and noun.number != "plural":
        if previous.semantic_class != "country" or noun.semantic_class in ("incident", "country"):
            make_name(layout, noun)


_NAMED_AFTER = frozenset({"incident", "country", "nature", "school", "prize"})


def _promote(layout: Layout, noun: Candidate) -> None:
    """What a noun's particle or sign says about it: ㈜ marks a company, and 에게 a person."""
    forms = layout.document.morphemes.forms
    if layout.tag_letters[noun.head_first - 1] in "uU" and forms[noun.head_first - 1] == "㈜":
        make_name(layout, noun, "OG")
    elif noun.role in ("topic", "subject"):
        if (
            noun.last > noun.head_first == noun.first
            and noun.type is None
            and is_named_by_ending(noun.key, "subject")
        ):
            make_name(layout, noun)
    elif noun.role == "dative" and noun.animacy is None:
        noun.animacy = ANIMACY_OF_CLASS["person"]
