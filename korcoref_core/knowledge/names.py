"""The names by which a page can be found."""

import re
import unicodedata
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from hashlib import blake2b
from importlib.resources import files
from zlib import crc32

from korcoref_core.knowledge.pages import Page


class NameKind(IntEnum):
    """How a name leads to a page, surest first. Knowledge bases store these numbers."""

    TITLE = 0
    ALIAS = 1  # a redirect, a user's alias, or a known short name: 한전
    NATIONAL = 2  # 환경부 for 대한민국 환경부
    UNQUALIFIED = 3  # 거미 for 거미 (가수)
    STATED = 4  # in the first sentence, or as the text of links: 약칭 공정위
    STEM = 5  # 속초 for 속초시
    TAIL = 6  # 마르크스 for 카를 마르크스
    HEAD = 7  # 스페인 or 스페인 국가대표팀 for 스페인 축구 국가대표팀
    # These lead nowhere, but show that the name has other bearers.
    DISAMBIGUATION = 8
    OMITTED_TITLE = 9
    OMITTED = 10


SPELLING_BITS = 8
DIVISION = re.compile(r"(?<=\S\S)(?:특별자치[시도]|특별시|광역시|[시군구도주현성부])$")

_IGNORED = re.compile(r"^주식회사|주식회사$|\(주\)|[\s·\u119e・‧∙•.,'\"“”‘’《》〈〉「」『』<>_:–-]")
_BRACKET = re.compile(r"\(([^()]*)\)")
_SUBJECT = re.compile(r"(.{2,70}?)(?:(?<!혹)은|(?<!또)는|이란|란),? ")
_NAMING = r"(?:약칭|약어|약자|통칭|별칭|줄여서?|간단히|본명|일명|이하)(?:은|는|으로|로)?"
_BETWEEN_NAMES = re.compile(rf",|^.*에서 |(?<!\S)(?:또는|혹은|{_NAMING})(?: ?:| )")
_NAMED_IN_BRACKET = re.compile(
    rf"\s*{_NAMING}\s*[: ]\s*(.+)|\s*(?:[가-힣]+어 ?: ?)?([A-Z][A-Za-z&. -]+|[가-힣]+\d+)$"
)
_NAMED_LATER = re.compile(
    rf"{_NAMING} [\"'‘“]?([^\s\"'’”(),]{{2,}}?)[\"'’”]?(?:\([^()]*\))?(?:이?라고|으?로도? 불|이다)"
)
_STEM = re.compile(r"(\S{2,}?) ?그룹|(\S)나라|(\S{2,}[대고])등?학교|(.+) (?:A?FC|CF)|(?:A?FC|CF) (.+)")
_NATION = "대한민국"
_EVERYDAY_COUNTRIES = {
    _NATION: "한국",
    "중화인민공화국": "중국",
    "조선민주주의인민공화국": "북한",
    "중화민국": "대만",
}


def name_key(name: str) -> str:
    """What spellings of one name share: no case, spaces, quotes or ㈜."""
    folded = unicodedata.normalize("NFKC", name).casefold().strip()
    return _IGNORED.sub("", folded) or folded


def name_code(name: str) -> int:
    """48 bits of a hash of the name's key, then `SPELLING_BITS` of a hash of its exact spelling."""
    key = int.from_bytes(blake2b(name_key(name).encode(errors="replace"), digest_size=6).digest())
    return key << SPELLING_BITS | crc32(name.encode(errors="replace")) % (1 << SPELLING_BITS)


@cache
def short_names() -> dict[str, list[str]]:
    """What the press calls well-known pages, by title. Wikipedia keeps these as redirects."""
    lines = (files("korcoref_core") / "data" / "short_names.tsv").read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {title: names for title, *names in rows}


def page_names(page: Page) -> Iterator[tuple[str, NameKind]]:
    """May repeat a name under several kinds."""
    name = page.name
    yield page.title, NameKind.TITLE
    yield name, NameKind.UNQUALIFIED
    for alias in (*page.aliases, *short_names().get(page.title, ())):
        yield alias, NameKind.ALIAS
    for stated in (*_stated_names(name, page.description), *page.link_texts):
        yield stated, NameKind.STATED
    if stem := _STEM.fullmatch(name):
        yield stem[stem.lastindex or 0], NameKind.STEM
    words = name.split()
    if len(words) == 1:
        yield DIVISION.sub("", name), NameKind.STEM
    elif not name.endswith("목록"):
        rest = " ".join(words[1:])
        if words[0] == _NATION and name == page.title:
            yield rest, NameKind.NATIONAL
        if words[0] in _EVERYDAY_COUNTRIES:
            yield f"{_EVERYDAY_COUNTRIES[words[0]]} {rest}", NameKind.STATED
        for size in range(1, min(len(words), 3)):
            yield " ".join(words[-size:]), NameKind.TAIL
            if not words[size - 1].endswith("의"):
                yield " ".join(words[:size]), NameKind.HEAD
        yield f"{words[0]} {words[-1]}", NameKind.HEAD


def _stated_names(own: str, description: str) -> Iterator[str]:
    """The subject of the sentence, its alternatives, and the short forms in its first bracket."""
    plain = _BRACKET.sub("", _BRACKET.sub("", description))
    names = _NAMED_LATER.findall(plain)
    subject, key = _SUBJECT.match(plain), name_key(own)
    # A subject with nothing of the title in it is seldom the page's.
    if subject and any(key[i : i + 2] in name_key(subject[1]) for i in range(max(len(key) - 1, 1))):
        names += _BETWEEN_NAMES.split(subject[1])
        bracket = _BRACKET.search(description)
        if bracket and bracket.start() <= subject.end(1):
            found = map(_NAMED_IN_BRACKET.match, re.split(r"[,;]| 또는 ", bracket[1]))
            names += [match[1] or match[2] for match in found if match]
    for name in map(str.strip, names):
        # 태국의 주 may well open with 태국은.
        if len(name_key(name)) > 1 and name.count(" ") < 5 and not own.startswith(f"{name}의 "):
            yield name
