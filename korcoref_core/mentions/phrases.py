"""Joins neighbouring nouns into the candidates of a document."""

import re

from korcoref_core.candidate import KINDS, NUMERIC_TYPES, SUBJECT_ROLES, Candidate
from korcoref_core.lexicon import ANIMACY_OF_CLASS, NOUNS, PLACES, PRONOUNS, TITLE_CLASSES, WORDS
from korcoref_core.mentions.attributes import (
    DETERMINER_WORD,
    STOP,
    after_brackets,
    describe,
    is_named_by_ending,
    make_name,
    pronoun_spelling,
    respell,
    role_after,
)
from korcoref_core.mentions.layout import Layout
from korcoref_core.mentions.people import (
    add_leading_title,
    add_trailing_title,
    holder_of,
    is_title,
    join_title,
)
from korcoref_core.mentions.repeats import share_between_repeats
from korcoref_core.names import usual_place

MAX_COMPOUND_WORDS = 6
# Endings that are no part of a mention: 삼성측, 1990년경.
_LOOSE_ENDINGS = frozenset({"측", "쯤", "께", "경", "씩", "끼리", "간", "등", "내", "네", "뿐", "짜리"})
_MODIFIER_BEFORE = {"g": "clause", "e": "genitive", "m": "quantifier", "M": "quantifier"}
_EDITION = re.compile(r"(?:19|20)\d\d년?도?|제?\d+[회차기대]")
_REGNAL_NUMBER = re.compile(r"1?\d세")
_HAS_EDITIONS = frozenset({"event", "incident", "prize", "document", "project"})
_TRANSPARENT = WORDS["transparent"]
# After a name these nouns make a longer name: 베트남 전쟁, 로마 제국.
_NAMED_AFTER = frozenset({"incident", "country", "nature", "school", "prize"})
_CLASS_OF_VERB = {
    verb: label for label in ("event", "facility", "product") for verb in WORDS[f"verb_of_{label}"]
}


def find_phrases(layout: Layout) -> list[Candidate]:
    """A candidate for every noun that can head a mention, with its largest span, ordered by their ends."""
    forms, letters = layout.document.morphemes.forms, layout.tag_letters
    found: list[Candidate] = []
    run: list[Candidate] = []  # the nouns directly before this one, with no particle between
    run_end = -1
    for first, stop in layout.nouns():
        if letters[stop] == "v":  # the root of a verb: 개발하다
            continue
        last = stop - 1
        if (
            letters[last] in "xb"
            and last > first
            and forms[last] in _LOOSE_ENDINGS
            and last not in layout.types
        ):
            noun = describe(layout, first, last - 1)
            noun.role = role_after(layout, last)
        else:
            noun = describe(layout, first, last)

        if first == run_end:
            _join(layout, run, noun)
        else:
            run = []
            noun.modifier = _MODIFIER_BEFORE.get(letters[first - 1], "")
            if letters[first - 1] in "oO":
                _read_brackets_before(layout, found, noun)
            elif (
                noun.modifier == "genitive"
                and found
                and found[-1].type == "LC"
                and found[-1].last == first - 2
            ):
                noun.location = usual_place(found[-1].key)
        if (
            not noun.generic
            and noun.kind in ("name", "nominal")
            and (noun.type is None or noun.role == "object")
        ):
            _read_context(layout, noun)
        found.append(noun)
        if noun.role == "compound" and letters[stop] != "o":
            run.append(noun)
            run_end = stop
    phrases = [noun for noun in found if noun.kind in KINDS]
    share_between_repeats(layout, phrases)
    return phrases


def _read_brackets_before(layout: Layout, found: list[Candidate], noun: Candidate) -> None:
    """Reads ㈜ written out, and a title that comes after its holder's age: (주)누리, 박모(34) 씨."""
    forms = layout.document.morphemes.forms
    if found and "".join(forms[max(noun.first - 3, 0) : noun.first]) in WORDS["legal_form"]:
        found[-1].kind = STOP
        make_name(layout, noun, "OG")
    elif is_title(noun):
        name = next((earlier for earlier in found[-1:-6:-1] if not earlier.bracketed), None)
        if name and after_brackets(layout, name.last) == noun.first and holder_of(layout, noun, [name]) == 0:
            add_trailing_title(layout, name, noun)


def _join(layout: Layout, run: list[Candidate], noun: Candidate) -> None:
    previous = run[-1]
    if noun.key == "씨가" and (previous.type == "PS" or previous.kind == "name"):  # Kiwi reads "cigar"
        noun.key = noun.head = "씨"
        noun.role, noun.particle = "subject", 1
    if is_title(noun, previous.type == "PS") and (holder := holder_of(layout, noun, run)) is not None:
        join_title(layout, run[holder], noun)
        for inner in run[holder:]:
            if inner is run[holder] or inner.kind != "name":
                inner.kind = STOP
        return
    if noun.key in _TRANSPARENT and previous.kind != DETERMINER_WORD:  # 삼성 측은, 그 자신이
        previous.role, noun.kind = noun.role, STOP
        if noun.key == "측" and previous.kind in KINDS:
            noun.kind, noun.first, noun.key = "nominal", previous.first, previous.key + noun.key
        return
    if previous.semantic_class in TITLE_CLASSES and previous.kind == "nominal":
        add_leading_title(layout, previous, noun)
    if previous.key in WORDS["legal_form"] and noun.kind in ("name", "nominal"):
        previous.kind = STOP
        make_name(layout, noun, "OG")
    elif previous.kind == DETERMINER_WORD:
        _add_determiner(layout, previous, noun)
    elif noun.kind == "name":
        _qualify_name(previous, noun)
    elif noun.kind == "nominal" and noun.type is None:
        _extend_compound(layout, run, noun)
    elif previous.kind == "name" and not previous.surname and _numbers_name(previous, noun):
        _add_model_number(previous, noun)


def _numbers_name(name: Candidate, number: Candidate) -> bool:
    model = name.type != "PS" and number.key.isdigit() and number.role != "compound"
    return model or _REGNAL_NUMBER.fullmatch(number.key) is not None


def _add_determiner(layout: Layout, determiner: Candidate, noun: Candidate) -> None:
    key = determiner.key + noun.key
    by_ending_only = noun.last not in layout.types and "p" not in layout.letters_of(noun)
    if key in PRONOUNS and PRONOUNS[key].animacy != "human":  # 이 곳, 그 해
        respell(noun, pronoun_spelling(key))
    elif noun.kind == "nominal" or noun.key in NOUNS or (noun.kind == "name" and by_ending_only):
        noun.kind, noun.determiner, noun.name = "determiner", determiner.key, ""
    else:
        return
    noun.first, noun.modifier = determiner.first, determiner.modifier


def _is_edition(number: Candidate, noun: Candidate) -> bool:
    """2024 한들컵 and 제3회 대회; but the 2024년 of 2024년 삼성전자 is only a date."""
    if number.type not in ("DT", "QT") or not _EDITION.fullmatch(number.key):
        return False
    if noun.semantic_class in _HAS_EDITIONS or (
        noun.type is None and len(noun.key) > 2 and noun.key[-1] in "제컵배전"
    ):
        return noun.kind == "name" or not noun.generic or "년" not in number.key
    return (
        (noun.kind == "name" or (number.key.isdigit() and not noun.generic))
        and noun.type != "PS"
        and number.key[-1] not in "년도대"
        and noun.key not in PLACES
    )


def _qualify_name(previous: Candidate, name: Candidate) -> None:
    """A name takes in its edition or its province, and the earlier words of a foreign name."""
    if _is_edition(previous, name):
        _absorb(previous, name)
    elif previous.type == "LC" or previous.key in PLACES:
        if name.type != "PS":
            name.location = usual_place(previous.key)
        in_province = PLACES.get(previous.key, ("",))[0] == "province" and name.key not in PLACES
        if in_province and name.type in ("LC", None) and name.semantic_class in ("region", ""):
            name.first, name.modifier = previous.first, previous.modifier
            name.type, name.animacy, name.semantic_class = "LC", "place", "region"
    elif _continues_name(previous, name):
        if previous.type == "PS":
            name.type, name.animacy, name.semantic_class = "PS", "human", "person"
        _absorb(previous, name)
        name.surname = ""
    else:
        name.modifier = "noun"
        if previous.key in WORDS["class_noun"] and not name.semantic_class:  # 영화 ○○
            name.semantic_class = previous.semantic_class


def _continues_name(previous: Candidate, name: Candidate) -> bool:
    """Whether the encoder cut one foreign name in two."""
    if previous.kind != "name" or previous.title or name.title or name.key in PLACES:
        return False
    if previous.semantic_class not in ("", "person") or name.semantic_class not in ("", "person", "team"):
        return False
    korean = any(len(part.key) == 3 and part.surname for part in (previous, name))
    return not korean and previous.key != name.key and previous.type in ("PS", None) and name.type != "LC"


def _absorb(previous: Candidate, name: Candidate) -> None:
    name.first, name.modifier, name.location = previous.first, previous.modifier, previous.location
    name.key = previous.key + name.key
    name.name = f"{previous.name or previous.key} {name.name or name.head}"
    previous.kind = STOP


def _add_model_number(name: Candidate, number: Candidate) -> None:
    """누리폰 7 and 루이 9세 are one name each."""
    for field in ("kind", "type", "semantic_class", "number", "person", "animacy", "generic", "head_first"):
        setattr(number, field, getattr(name, field))
    _absorb(name, number)
    number.head = number.key


def _extend_compound(layout: Layout, run: list[Candidate], noun: Candidate) -> None:
    """A common noun takes in the nouns before it that the tree attaches to it."""
    previous = run[-1]
    if previous.type in NUMERIC_TYPES and not _is_edition(previous, noun):
        noun.modifier = "quantifier" if previous.type == "QT" else ""
    elif previous.kind == STOP:
        noun.modifier = _MODIFIER_BEFORE.get(layout.tag_letters[previous.last], "")
    elif previous.kind in ("pronoun", "interrogative") or previous.type == "PS":
        noun.modifier = "genitive"
    elif previous.animacy == "time" and previous.type is None:
        return
    elif len(run) >= MAX_COMPOUND_WORDS or layout.document.words.heads[previous.word] > noun.word + 2:
        noun.modifier = "noun"
    else:
        named_edition = previous.type in NUMERIC_TYPES and not noun.generic
        noun.first, noun.key, noun.generic = previous.first, previous.key + noun.key, False
        noun.modifier = previous.modifier
        noun.location = usual_place(previous.key) if previous.type == "LC" else previous.location
        if previous.kind == "determiner":
            noun.kind, noun.determiner = "determiner", previous.determiner
        elif named_edition:
            previous.kind = STOP
            make_name(layout, noun)
        elif previous.kind == "name" and noun.semantic_class in _NAMED_AFTER and noun.number != "plural":
            make_name(layout, noun)


def _read_context(layout: Layout, noun: Candidate) -> None:
    """What a noun's sign, role or verb says about it: ㈜ marks a company, and 개최하다 an event."""
    document = layout.document
    if (
        layout.tag_letters[noun.head_first - 1] in "uU"
        and document.morphemes.forms[noun.head_first - 1] == "㈜"
    ):
        make_name(layout, noun, "OG")
    elif noun.kind == "nominal" and noun.role in SUBJECT_ROLES and noun.head_first == noun.first:
        compound = noun.last > noun.first or len(noun.key) > 4
        if compound and is_named_by_ending(noun.key, "subject"):
            make_name(layout, noun)
    if (
        not noun.semantic_class
        and noun.type not in NUMERIC_TYPES
        and noun.role != "compound"
        and len(noun.key) > 2
    ):
        verb = document.words.heads[noun.word]
        found = (
            _CLASS_OF_VERB.get(document.morphemes.forms[document.words.bounds[verb]]) if verb > 0 else None
        )
        if found and (noun.role == "object" or (found == "facility" and noun.role in ("adverbial", "other"))):
            noun.semantic_class, noun.animacy = found, ANIMACY_OF_CLASS[found]
