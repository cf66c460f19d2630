"""The attributes of one noun: from its spelling, cached, and from its place in the sentence."""

import re
from functools import lru_cache
from typing import NamedTuple

from korcoref_core import lexicon
from korcoref_core.candidate import NUMERIC_TYPES, Candidate
from korcoref_core.lexicon import NOUNS, PLACES, PRONOUNS, TITLE_CLASSES, WORDS
from korcoref_core.mentions.layout import Layout
from korcoref_core.names import is_placeholder, is_surname_only, surname_of

STOP = "stop"  # the kind of a noun that heads no mention
DETERMINER_WORD = "determiner word"  # the kind of 이, 그 or 이번 by itself

MAX_FOREIGN_NAME_WORDS = 8
_ROLE_OF_TAG = {"JKS": "subject", "JKC": "predicate", "JKO": "object", "JKG": "genitive", "JKV": "vocative",
                "JKB": "adverbial", "JKQ": "predicate", "JC": "conjunct", "VCP": "predicate"}  # fmt: skip
_ROLE_OF_LABEL = {"NP_SBJ": "subject", "NP_OBJ": "object", "NP_CNJ": "conjunct", "NP_AJT": "adverbial"}
_TOPIC_PARTICLES = frozenset({"은", "는", "ᆫ", "이란", "란"})
_DATIVE_PARTICLES = frozenset({"에게", "한테", "께", "더러", "에게서", "한테서", "게", "보고"})
_NOUN_STARTS = frozenset("NPBRQLHDFM")
_EVERYDAY_NOUNS = WORDS["generic"] | WORDS["verbal"]
_PRONOUNS_AS_NOUNS = frozenset({"reflexive", "pair"})
_LEGAL_FORMS = tuple(sorted(WORDS["legal_form"]))
_LEGAL_FORM = re.compile("^(?:{0})|(?:{0})$".format("|".join(map(re.escape, _LEGAL_FORMS))))
_NUMBER = re.compile("f?[dr](?:.*[drbu])?|f?d+n")
_ANONYMOUS = re.compile("(?:[A-Z]|[○△□]{2,3})(?=[가-힣]+$)")


class Spelling(NamedTuple):
    """The fields of `Candidate` that depend on the noun alone, in its order."""

    kind: str
    key: str
    head: str
    name: str = ""
    title: str = ""
    surname: str = ""
    type: str | None = None
    semantic_class: str = ""
    number: str | None = None
    gender: str | None = None
    person: int | None = None
    animacy: str | None = None
    honorific: str | None = None
    determiner: str = ""
    generic: bool = False


def describe(layout: Layout, first: int, last: int) -> Candidate:
    """The candidate for one noun, before its neighbours are considered."""
    document = layout.document
    morphemes = document.morphemes
    word = morphemes.words[last]
    named = layout.types.get(last)
    letters = layout.tag_letters[first : last + 1]
    if named is None and layout.letters[first] in "Pp":  # it starts with a name: 붉은곰 and 구단
        letters = "p" + letters[1:]
    spelling = _spell(
        document.clean.text[morphemes.starts[first] : morphemes.ends[last]],
        letters,
        morphemes.forms[last],
        "" if named is None else named[1] if named[0] <= first else named[1].lower(),
    )
    brackets, extent = layout.brackets, layout.extents[word]
    return Candidate(
        first, last, *spelling, first, word, document.words.sentences[word], role_after(layout, last),
        brackets.quotation_of[last], brackets.bracketed[last], "", extent if extent < first else first,
    )  # fmt: skip


def after_brackets(layout: Layout, last: int) -> int:
    """The first morpheme after a noun's closing marks and its own brackets: the 는 of ‘공사’(이하 …)는."""
    at, letters = last + 1, layout.tag_letters
    while letters[at] == "o":
        if layout.brackets.bracketed[at - 1] and not layout.brackets.bracketed[at]:
            break
        at = layout.brackets.closers.get(at, at) + 1
    return at


def role_after(layout: Layout, last: int) -> str:
    if last in layout.roles:
        return layout.roles[last]
    document, letters = layout.document, layout.tag_letters
    at = last + 1 if letters[last + 1] != "o" else after_brackets(layout, last)
    if letters[at + 1] in "je" and letters[at] in "jc" and document.morphemes.forms[at] == "이":
        at += 1  # the 이 of a familiar name: 은정이는
    letter = letters[at]
    if letter in "jecJE":
        tag, form = document.morphemes.tags[at], document.morphemes.forms[at]
        if tag == "JX":
            if form in _TOPIC_PARTICLES:
                return "topic"
        else:
            return "dative" if form in _DATIVE_PARTICLES else _ROLE_OF_TAG[tag]
    elif letter == "s" and document.morphemes.forms[at] in "·ㆍ":
        return "conjunct"
    elif letter in "oO":  # the end of the brackets that it stands in
        return "other"
    word, words = document.morphemes.words[last], document.words
    before_noun = letter in _NOUN_STARTS and letters[at + 1] != "v"  # not the root of 구경하다
    if before_noun and words.sentences[word] == words.sentences[document.morphemes.words[at]]:
        return "compound"
    return _ROLE_OF_LABEL.get(words.labels[word], "other")


@lru_cache(maxsize=50_000)
def _spell(text: str, letters: str, last_form: str, label: str) -> Spelling:
    """`label` is that of the name that ends here, in lower case if it covers only part of the noun."""
    letters = letters.lower()
    text = text or last_form  # the dropped copula of 가수다 has no text
    key = "".join(text.split())
    if label == "name":
        return _name(text, last_form, "")
    if label in ("title", "quoted"):
        return _title(text, key, last_form, label)
    if (letters == "q" or key in PRONOUNS) and (
        pronoun := _pronoun(last_form if letters == "q" else key, letters)
    ):
        return pronoun
    if letters == "m" or key in WORDS["demonstrative"] and len(key) > 1:
        kind = DETERMINER_WORD if key in WORDS["demonstrative"] else STOP
        return Spelling(kind, key, key) if label != "PS" else _name(text, last_form, label)
    if label.upper() in NUMERIC_TYPES or (not label and _NUMBER.fullmatch(letters)):
        if NOUNS.get(last_form) != "title":  # 제1차관
            return _number(key, label.upper() or "QT")
        return _common_noun(key, letters, last_form)
    if len(key) == 2 and key[1] == "씨" and is_surname_only(key[0]):
        return person_spelling(key, key[0], "씨")
    titled = NOUNS.get(last_form) in TITLE_CLASSES and len(letters) > 1 and label not in ("LC", "OG")
    if titled and _is_name_before(key.removesuffix(last_form), letters, last_form):
        return person_spelling(key, key.removesuffix(last_form), last_form)
    if label.isupper() or (label and letters[0] == "p") or _is_proper(key, letters, last_form):
        return _name(text, last_form, label.upper())
    return _common_noun(key, letters, last_form)


def _number(key: str, ne_type: str) -> Spelling:
    if ne_type == "QT":
        return Spelling("nominal", key, key, type=ne_type, generic=True)
    dated = ne_type == "DT" and any(map(str.isdigit, key))
    return Spelling(
        "nominal", key, key, type=ne_type, semantic_class="time", animacy="time", generic=not dated
    )


def _pronoun(form: str, letters: str) -> Spelling | None:
    entry = PRONOUNS.get(form)
    if entry is None:
        return Spelling(STOP, form, form)
    # 그, 이, 저 and 네 are also determiners, numerals and interjections; 이해 and 이자 are also nouns.
    as_noun = entry.semantic_class in _PRONOUNS_AS_NOUNS or form in ("이날", "그날", "이때", "그때", "그해")
    if "q" not in letters and not as_noun and (len(form) == 1 or letters in ("n", "p", "nn", "db")):
        return None
    return pronoun_spelling(form)


def pronoun_spelling(form: str) -> Spelling:
    entry = PRONOUNS[form]
    kind = "interrogative" if entry.semantic_class == "interrogative" else "pronoun"
    return Spelling(kind, form, form, **entry._asdict())


def _is_proper(key: str, letters: str, last_form: str) -> bool:
    if letters.count("l") > MAX_FOREIGN_NAME_WORDS:  # a sentence in English
        return False
    if letters[-1] in "plh" or (key in PLACES and len(letters) > 1):
        return True
    if letters[-1] == "x" and last_form != "이":
        return False
    if "p" in letters or "l" in letters:
        return (
            NOUNS.get(lexicon.listed_ending(key, last_form)) not in lexicon.HUMAN_CLASSES
            and last_form != "인"
        )
    return (len(letters) > 1 or len(key) > 5) and is_named_by_ending(key, "sure")


def is_named_by_ending(key: str, strength: str) -> bool:
    """Whether a compound of common nouns is a name all the same: 별빛풍등축제, but not 지역축제."""
    ending, its_strength, _ = lexicon.name_ending(key)
    stem = key[: len(key) - len(ending)]
    common = stem in WORDS["common_start"] or (strength != "sure" and stem[:2] in WORDS["common_start"])
    return its_strength == strength and len(stem) >= 2 and not common and key not in NOUNS


def _is_name_before(name: str, letters: str, title: str) -> bool:
    """Whether the start of a word that ends in a title is a name: A씨, 김모씨, 홍길동청장."""
    proper = letters[0] == "p" or title == "씨"
    if is_surname_only(name) and (proper or letters[0] == "l") and title not in ("형", "경"):
        return True
    if title in ("씨", "님") and proper and name and not lexicon.listed_ending(name):
        return True
    return letters[:-1] == "p" and len(name) == 3 and bool(surname_of(name)) and is_free_of_endings(name)


def is_free_of_endings(name: str) -> bool:
    """Whether three syllables lack the signs of an office or a place: 한재민, but not 국방부 or 강원도."""
    return name not in PLACES and name[-1] not in "부청처시군구당팀과실국사회단" and name not in NOUNS


def person_spelling(key: str, name: str, title: str, head: str = "") -> Spelling:
    honorific = "honorific" if title in WORDS["honorific"] else None
    surname, gender = surname_of(name.replace(" 모", "모")), lexicon.gender_of(title)
    return Spelling("name", key, head or title or key, name, title, surname, "PS", "person", "singular",
                    gender, 3, "human", honorific)  # fmt: skip


def _name(text: str, last_form: str, label: str) -> Spelling:
    legal = text.startswith(_LEGAL_FORMS) or text.endswith(_LEGAL_FORMS)
    name = (_LEGAL_FORM.sub("", text).strip() or text) if legal else text
    key = "".join(name.split())
    ending, strength, semantic_class = lexicon.name_ending(key, label, last_form)
    if len(ending) > 1 and (len(key) > 4 and label == "PS" or len(key) > 3 and strength != "hint"):
        label = ""  # the ending says more than the encoder, which mistypes rare names
    elif label == "PS" and key[-1] == last_form == "시":
        label, semantic_class = "LC", "region"
    elif label == "PS" and len(key) > 1 and key.isascii() and key.isupper():  # AI
        label = ""
    elif label == "PS":
        return person_spelling(key, text, "", text.split()[-1])
    listed = lexicon.listed_ending(key, last_form)
    if key in PLACES:
        semantic_class = "country" if PLACES[key][0] == "country" else "region"
    elif len(listed) > len(ending) and NOUNS[listed] not in lexicon.HUMAN_CLASSES:
        semantic_class = NOUNS[listed]
    if name != text:
        label, semantic_class = "OG", semantic_class or "company"
    ne_type = label or lexicon.TYPE_OF_CLASS.get(semantic_class)
    if semantic_class in ("event", "incident", "law", "prize", "language") and len(ending or listed) > 1:
        ne_type = None
    animacy = lexicon.ANIMACY_OF_CLASS.get(semantic_class) or lexicon.ANIMACY_OF_TYPE.get(label)
    anonymous = _ANONYMOUS.match(key)
    surname = anonymous[0] if anonymous else key if is_placeholder(key) else ""
    return _thing(name, surname, ne_type, semantic_class, animacy)


def _thing(
    name: str, surname: str, ne_type: str | None, semantic_class: str, animacy: str | None
) -> Spelling:
    words = name.split()
    return Spelling("name", "".join(words), words[-1], name, "", surname, ne_type, semantic_class, "singular",
                    None, 3, animacy)  # fmt: skip


def _title(text: str, key: str, last_form: str, label: str) -> Spelling:
    """The title of a work, law or programme, in its marks."""
    semantic_class = NOUNS.get(lexicon.listed_ending(key, last_form), "")
    if key[-1] == "법":
        semantic_class = "law"
    elif label == "title" and semantic_class not in ("law", "document", "project", "event", "product"):
        semantic_class = "work"
    elif semantic_class in lexicon.HUMAN_CLASSES:
        semantic_class = ""
    animacy = lexicon.ANIMACY_OF_CLASS.get(semantic_class, "thing")
    return _thing(text, "", lexicon.TYPE_OF_CLASS.get(semantic_class), semantic_class, animacy)


def _common_noun(key: str, letters: str, last_form: str) -> Spelling:
    plural = last_form == "들" and len(key) > 1
    head = key[:-1] if plural else key
    polite = head[-1] == "님" and head not in NOUNS
    head = head[:-1] if polite else head
    determiner = key[0] if letters[0] == "m" and key[0] in "이그저본동" and head[1:] in NOUNS else ""
    head, key = head[len(determiner) :], key[len(determiner) :]
    listed = lexicon.listed_ending(head, "" if plural or polite else last_form)
    semantic_class = NOUNS.get(listed, "person" if polite else "")
    if semantic_class == "address" and (len(listed) == 1 and listed != "형"):
        semantic_class = ""  # 군 and 양 are forms of address only after a name
    stop = head in WORDS["stop"] or letters[-1] in "bfm" and len(letters) == 1 or last_form == "적"
    animacy = lexicon.ANIMACY_OF_CLASS.get(semantic_class)
    number = "plural" if plural or semantic_class == "group" else "singular" if animacy == "human" else None
    kind = STOP if stop else "determiner" if determiner else "nominal"
    gender = lexicon.gender_of(listed) if animacy == "human" else None
    honorific = "honorific" if polite or listed in WORDS["honorific"] else None
    generic = head in _EVERYDAY_NOUNS or len(head) == 1 or semantic_class == "time"
    return Spelling(kind, key, head, "", "", "", None, semantic_class, number, gender, 3, animacy, honorific,
                    determiner, generic)  # fmt: skip


def respell(candidate: Candidate, spelling: Spelling) -> None:
    for field, value in zip(Spelling._fields, spelling):
        setattr(candidate, field, value)


def make_name(layout: Layout, candidate: Candidate, label: str = "") -> None:
    """Turns a common noun that its context shows to be a name into one."""
    text = layout.document.surface(candidate.first, candidate.last)
    last_form = layout.document.morphemes.forms[candidate.last]
    respell(candidate, _name(text, last_form, label))
