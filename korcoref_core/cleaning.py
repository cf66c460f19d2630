"""Makes the working copy of a text, in the form that Kiwi reads correctly: a newline ends a sentence."""

import re
import unicodedata
from collections.abc import Iterator

from korcoref_core.clean_text import CleanText, Edit
from korcoref_core.line_wraps import wrap_edits
from korcoref_core.markup import entity_edits, tag_edits

_INVISIBLE = (
    "\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\ud800-\udfff\ufe00-\ufe0f\ufeff\ufffc\ufffd"
)
# Not NFKC, which would spell out ㈜, ① and ㎡, and turn the bullet ㅇ into a combining letter.
_PLAIN = {
    **dict.fromkeys("\r\x0b\x0c\x85\u2028\u2029", "\n"),
    **dict.fromkeys("\t\xa0\u1680\u202f\u205f\u2800\u3000\u3164\uffa0", " "),
    **{chr(code): " " for code in range(0x2000, 0x200B)},
    **dict.fromkeys("ㆍ・･‧∙⋅", "·"),
    **{chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # full-width ASCII
}
_ODD_CHARACTER = re.compile(f"[{_INVISIBLE}{''.join(_PLAIN)}]")
# One syllable or letter at a time, so that each keeps its own offsets.
_COMPOSABLE = re.compile(
    "[\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?|[가-힣][\u11a8-\u11c2]|.[\u0300-\u036f\u3099\u309a]{1,8}"
    "|[\uf900-\ufaff\u2126\u212a\u212b\u2329\u232a]"
)
_SPACES = re.compile("  +")


def clean(text: str) -> CleanText:
    cleaned = CleanText(text)
    for find_edits in (entity_edits, _character_edits, tag_edits, _composing_edits, _space_edits, wrap_edits):
        if edits := list(find_edits(cleaned.text)):
            cleaned = cleaned.edited(edits)
    return cleaned


def _character_edits(text: str) -> Iterator[Edit]:
    for found in _ODD_CHARACTER.finditer(text):
        yield *found.span(), "" if text.startswith("\r\n", found.start()) else _PLAIN.get(found[0], "")


def _composing_edits(text: str) -> Iterator[Edit]:
    if not unicodedata.is_normalized("NFC", text):
        for found in _COMPOSABLE.finditer(text):
            yield *found.span(), unicodedata.normalize("NFC", found[0])


def _space_edits(text: str) -> Iterator[Edit]:
    return ((found.start() + 1, found.end(), "") for found in _SPACES.finditer(text))
