"""A document's tags as a string, one letter a morpheme, so that patterns find phrases at C speed.

A letter is upper case where it opens a word. Three As follow the last, so looking ahead needs no check.
"""

from collections import defaultdict

from korcoref_core.document import Document

_TAGS = {
    "n": "NNG XR",  # common noun
    "p": "NNP W_MENTION W_HASHTAG",  # proper noun
    "b": "NNB",  # bound noun
    "r": "NR",  # numeral
    "q": "NP",  # pronoun
    "l": "SL",  # Latin letters
    "h": "SH",  # Chinese characters
    "d": "SN W_SERIAL",  # digits
    "x": "XSN",  # suffix
    "f": "XPN",  # prefix
    "m": "MM",  # determiner
    "u": "SW",  # symbol
    "k": "SO",  # hyphen
    "s": "SP",  # comma or middle dot
    "o": "SSO SSC",  # bracket or quotation mark
    "c": "VCP",  # copula
    "v": "XSV XSA XSM",  # the suffix that makes a noun a verb
    "w": "VV VA VX MAG EC EF EP ETN IC",  # verb, adverb or ending
    "g": "ETM",  # the ending of a clause that modifies a noun
    "j": "JKS JKC JKO JKB JKV JKQ JX JC",  # particle
    "e": "JKG",  # genitive
}
_LETTERS = defaultdict(lambda: "a", {tag: letter for letter, tags in _TAGS.items() for tag in tags.split()})

Span = tuple[int, int]  # morphemes, inclusive


def tag_letters(document: Document) -> str:
    letters = list(map(_LETTERS.__getitem__, document.morphemes.tags))
    for first in document.words.bounds[:-1]:
        letters[first] = letters[first].upper()
    return "".join(letters) + "AAA"
