"""Makes the working copy of a text, in the form that Kiwi reads correctly."""

import re

from korcoref_core.clean_text import CleanText

_INVISIBLE = re.compile("[\u200b-\u200d\u2060\ufeff\x00\ud800-\udfff]+")


def clean(text: str) -> CleanText:
    return CleanText(text).edited((*match.span(), "") for match in _INVISIBLE.finditer(text))
