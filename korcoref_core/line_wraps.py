"""Finds the line breaks that fall inside a sentence, and leaves those after headlines and list items."""

import re
from collections.abc import Iterator

from korcoref_core.clean_text import Edit
from korcoref_core.decoration import BULLET

# Narrower lines are a table's cells, and wider ones are paragraphs.
WIDTHS = range(12, 161)
# Wrapping by bytes or by eye leaves lines uneven in characters.
_FULL_SHARE = 0.8
_NEARBY = 3000

_SUSPECT_BREAK = re.compile(r"\n(?<![.!?…”’\"'\n]\n)(?!\n)")
_BULLET = re.compile(BULLET + r"|[*#>|=①-⑳➊-➓]|[-–—·o] |-[가-힣]|\(?\d{1,2}[.)] (?!\d)|[가나라마바][.)] ")
_FINISHED = re.compile(r"(?:[.!?…。][”’\"')\]」』]*|[”\"]|[었았였했된한있없니이는]다|[어아해에예세네]요)$")
_SENTENCE_END = re.compile(r"[가-힣)”’\"'][.!?]|다$")
# Particles and endings that hardly a headline ends with.
_GOES_ON = re.compile(
    r"(?:[,·(“‘]|[가-힣)][은는를]|(?<![마가노])을|에서|에게|[하이으되]며|[했였었았]고|하고|지만|면서|으나|[위대통의]해|[위대관]한"
    r"|(?<![회논협합건동결주강문정심항의])의| 및| [그이])$"
)
_PROSE = re.compile(r"[가-힣)][은는을를의](?: |$)|다\. |[가-힣]{2}[이가에와과로]$")
_ONLY_AN_ENDING = re.compile(r"(?:[는을를의에와과가]|에서|에게|으?로|다\.|[었였했]다\.?)(?![가-힣])")


def wrap_edits(text: str) -> Iterator[Edit]:
    """Edits that rejoin hard-wrapped lines. Expects single spaces."""
    if not _SUSPECT_BREAK.search(text):
        return
    offset = 0
    for block in text.split("\n\n"):
        if _SUSPECT_BREAK.search(block):
            yield from _block_edits(text, offset, block.split("\n"))
        offset += len(block) + 2


def _block_edits(text: str, offset: int, written: list[str]) -> Iterator[Edit]:
    lines = [line.strip() for line in written]
    width = max(map(len, written))
    # Cut at a fixed column, even inside words, so the spaces that belong there are still there.
    by_column = sum(len(line) == width for line in written) >= max(3, 0.8 * (len(written) - 1)) and any(
        line != stripped for line, stripped in zip(written, lines)
    )
    ends_later = [False] * (len(lines) + 1)  # whether a sentence ends before the next item or gap
    for at in range(len(lines) - 1, 0, -1):
        if lines[at] and not _BULLET.match(lines[at]):
            ends_later[at] = ends_later[at + 1] or bool(_SENTENCE_END.search(lines[at]))

    wrapped = False
    for at, (line, following) in enumerate(zip(lines, lines[1:])):
        offset += len(written[at]) + 1
        next_word = following.partition(" ")[0]
        full = width in WIDTHS and len(line) + 1 + len(next_word) > _FULL_SHARE * width
        if not line or not following or _BULLET.match(following):
            wrapped = False
        elif full and (by_column or wrapped):
            wrapped = True
        elif not ends_later[at + 1]:
            wrapped = False
        elif _FINISHED.search(line[-8:]):
            wrapped = full and line.count("“") > line.count("”")
        elif line.endswith(",") and following[0] in "“\"‘'「『":
            wrapped = False  # speech on a line of its own
        else:
            goes_on = _GOES_ON.search(line[-4:]) or _ONLY_AN_ENDING.match(following)
            wrapped = bool(goes_on or (full and (_PROSE.search(line) or line.count("(") > line.count(")"))))
        if wrapped:
            start = offset - 1 - written[at].endswith(" ")
            end = offset + written[at + 1].startswith(" ")
            fused = end - start == 1 and (by_column or _cuts_word(text, offset, line, following))
            yield start, end, "" if fused else " "


def _cuts_word(text: str, offset: int, line: str, following: str) -> bool:
    """Whether what follows cannot be a word, or the text nearby writes the two parts as one."""
    if _ONLY_AN_ENDING.match(following):
        return True
    last = line.rpartition(" ")[2]
    nearby = text[max(offset - _NEARBY, 0) : offset + _NEARBY]
    joined = last + following[: 1 if len(last) > 1 else 2]
    return joined.isalpha() and joined in nearby and f"{last} {following[0]}" not in nearby
