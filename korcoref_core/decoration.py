"""Evens out typography, which the networks would otherwise read: bullets, emoji, the style of quotes."""

import re

from korcoref_core.document import Document

# A doubled mark is no bullet but a withheld name (○○시), and ㅇ before a letter is chat (ㅇㅋ).
BULLET = r"[■▪▫◦●◎◇◆▶▷►▸☞※•❍▲]|[□○△ㅇ](?![□○△ㄱ-ㅣ])"
_EMOJI = "[\u2600-\u2604\u2607-\u2775\u2b50\U0001f000-\U0001faff\U000e0020-\U000e007f]"
_DECORATION = re.compile(rf"^ ?(?:{BULLET}|{_EMOJI})(?:{_EMOJI}| )*| ?{_EMOJI}(?:{_EMOJI}| )*", re.MULTILINE)
_ANY_MARK = re.compile(f"{BULLET}|{_EMOJI}")
_STRAIGHT_PAIR = re.compile(r'"(?=\S)[^"“”\n]*"')


def remove_decoration(document: Document) -> None:
    text = document.clean.text
    if _ANY_MARK.search(text):
        document.clean = document.clean.edited(
            (*found.span(), "" if text[found.start() - 1 : found.start()] in ("", "\n") else " ")
            for found in _DECORATION.finditer(text)
        )
    # Only pairs, because a lone mark shows no direction.
    if '"' in text:
        pairs = _STRAIGHT_PAIR.finditer(document.clean.text)
        document.clean = document.clean.edited((*pair.span(), f"“{pair[0][1:-1]}”") for pair in pairs)
