"""Where a space may be added or removed, whatever a model prefers."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from korcoref_core.clean_text import Edit

_CLOSING = ".,?!:;…)]}’”」』》〉"
_OPENING = "([{‘“「『《〈"
_KOREAN = re.compile(f"[가-힣'\"·<>{re.escape(_CLOSING + _OPENING)}]+")
_SYLLABLE = re.compile("[가-힣]")
_SPACE_BETWEEN_SYLLABLES = re.compile("[가-힣] [가-힣]")
# Hangul belongs to an address where it follows a separator; elsewhere it is a particle or the next word.
_ADDRESS = re.compile(
    r"(?:https?://|www\.)(?:[!-~]|(?<=[/=_#?&+(-])[가-힣]+)+"
    r"|(?<!\S)[#@]\w{1,30}"
    r"|(?<!\S)[\w.+-]{1,30}@(?:[\w-]{1,30}\.)+(?:[A-Za-z]+|한국)"
)


def permitted_edits(text: str, positions: Iterable[int]) -> Iterator[Edit]:
    """Adds a space before each position, or removes the one there, unless that would break something.

    Only gaps that touch Korean words or their punctuation open, so Latin text, numbers and emoji stay whole.
    """
    is_open = bytearray(len(text) + 1)
    for korean in _KOREAN.finditer(text):
        if _SYLLABLE.search(korean[0]):
            is_open[korean.start() : korean.end() + 1] = b"\1" * (len(korean[0]) + 1)
    for address in _ADDRESS.finditer(text):
        is_open[address.start() + 1 : address.end()] = bytes(len(address[0]) - 1)
    for position in positions:
        before, character = text[position - 1], text[position]
        if before.isspace():
            if _SPACE_BETWEEN_SYLLABLES.match(text, position - 2) and is_open[position - 2]:
                yield position - 1, position, ""
        elif is_open[position] and before not in _OPENING and not _clings(character):
            yield position, position, " "


def _clings(character: str) -> bool:
    return character in _CLOSING or unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf")
