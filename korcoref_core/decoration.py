"""Takes bullets and emoji out of the working copy. The networks would read them as words, or into names."""

import re

from korcoref_core.document import Document

# A doubled mark is no bullet but a withheld name (○○시), and ㅇ before a letter is chat (ㅇㅋ).
BULLET = r"[■▪▫◦●◎◇◆▶▷►▸☞※•❍▲]|[□○△ㅇ](?![□○△ㄱ-ㅣ])"
_EMOJI = "[\u2600-\u2604\u2607-\u2775\u2b50\U0001f000-\U0001faff\U000e0020-\U000e007f]"
_DECORATION = re.compile(rf"^ ?(?:{BULLET}|{_EMOJI})(?:{_EMOJI}| )*| ?{_EMOJI}(?:{_EMOJI}| )*", re.MULTILINE)
_ANY_MARK = re.compile(f"{BULLET}|{_EMOJI}")


def remove_decoration(document: Document) -> None:
    text = document.clean.text
    if _ANY_MARK.search(text):
        document.clean = document.clean.edited(
            (*found.span(), "" if text[found.start() - 1 : found.start()] in ("", "\n") else " ")
            for found in _DECORATION.finditer(text)
        )
