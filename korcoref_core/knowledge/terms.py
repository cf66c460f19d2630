"""Terms: the content morphemes of a text, as numbers that depend on nothing but their form."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

from korcoref_core.knowledge.names import DIVISION
from korcoref_core.knowledge.pages import Page, split_title
from korcoref_core.morphology import kiwi

TERM_BYTES = 3
# A year is its own term, so that years can be compared. 0 pads.
LAST_YEAR = 2100
CONTENT_TAGS = frozenset({"NNG", "NNP", "SL", "SH", "XR", "VV", "VA"})
MAX_DESCRIPTION_CHARACTERS = 300

_HASHES = (1 << 8 * TERM_BYTES) - LAST_YEAR - 1


@lru_cache(1 << 16)
def term_of(form: str, tag: str) -> int:
    if tag == "NNP":
        form = DIVISION.sub("", form)  # 광주 and 광주광역시 are one term
    return crc32(form.encode(errors="replace")) % _HASHES + LAST_YEAR + 1


def text_terms(forms: Sequence[str], tags: Sequence[str]) -> tuple[list[int], list[int]]:
    """Which morphemes are terms, and those terms."""
    positions = [
        i for i, tag in enumerate(tags) if tag in CONTENT_TAGS or (tag == "SN" and _is_year(forms, i))
    ]
    return positions, [int(forms[i]) if tags[i] == "SN" else term_of(forms[i], tags[i]) for i in positions]


def _is_year(forms: Sequence[str], i: int) -> bool:
    form = forms[i]
    dated = 2 < len(form) < 5 and i + 1 < len(forms) and forms[i + 1] in ("년", "년대", "년도")
    return dated and form.isdecimal() and 0 < int(form) <= LAST_YEAR


def analysed(text: str) -> tuple[list[str], list[str]]:
    tokens = kiwi().tokenize(unicodedata.normalize("NFC", text))
    return [token.form for token in tokens], [token.tag.partition("-")[0] for token in tokens]


def page_terms(page: Page) -> tuple[list[int], int]:
    """A page's terms, most telling first, and how many come from the bracket of its title.

    The order is the bracket, the last noun (what the thing is), two years, then the rest backwards.
    """
    name, qualifier = split_title(page.title)
    qualifying = list(dict.fromkeys(text_terms(*analysed(qualifier))[1])) if qualifier else []
    forms, tags = analysed(page.description[:MAX_DESCRIPTION_CHARACTERS])
    positions, terms = text_terms(forms, tags)
    # The sentence opens with the name, which every mention would match.
    own = 0
    while (
        " " not in name and own < len(terms) and positions[own] < len(name) and forms[positions[own]] in name
    ):
        own += 1
    positions, terms = positions[own:], terms[own:]
    nouns = [term for i, term in zip(positions, terms) if tags[i].startswith("NN")]
    years = [term for term in terms if term <= LAST_YEAR]
    return list(dict.fromkeys([*qualifying, *nouns[-1:], *years[:2], *reversed(terms)])), len(qualifying)
