"""What the spelling of proper names says: surnames, short forms, and when two names can be one thing."""

import re
from functools import lru_cache
from string import ascii_uppercase

from korcoref_core.lexicon import NAME_ENDINGS, PLACES, WORDS

_SURNAMES = WORDS["surname"]
_KOREAN_NAME = re.compile(r"[가-힣]{2,4}|[가-힣][○OoＯ*△□×]{1,2}")
_HANGUL = re.compile("[가-힣]")
_PLACEHOLDERS = frozenset(
    [*ascii_uppercase, *map(chr, range(ord("ㄱ"), ord("ㅎ") + 1)), *"甲乙丙"]
    + [mark * size for mark in "○OＯ△□×*" for size in (2, 3)]
)
_BARE_SURNAMES = _SURNAMES | _PLACEHOLDERS
_DIVISION = re.compile(r"(..+?)(특별자치[시도]|특별시|광역시|[시군구도주현성읍면])")
# What a name may lose and still be the same thing, unlike the 소재 of a subsidiary's name.
_DESCRIPTIONS = frozenset({"사", "그룹", "회사", "주식회사", "구단", "팀", "제국", "왕국", "공화국", "왕조",
                           "나라", "족", "교", "정부"})  # fmt: skip
_BUSINESSES = frozenset(e for e, kinds in NAME_ENDINGS.items() if any(c == "company" for _, c in kinds))


def has_hangul(text: str) -> bool:
    return _HANGUL.search(text) is not None


def is_placeholder(name: str) -> bool:
    """The A of A씨, which stands for a name that is withheld."""
    return name in _PLACEHOLDERS


@lru_cache(maxsize=20_000)
def surname_of(name: str) -> str:
    """The surname, if this could be a Korean full name, a surname alone (김, 김모) or a placeholder."""
    if name in _BARE_SURNAMES:
        return name
    if not _KOREAN_NAME.fullmatch(name):
        return ""
    if len(name) > 2 and name[:2] in _SURNAMES:
        return name[:2]
    return name[0] if name[0] in _SURNAMES else ""


def is_surname_only(name: str) -> bool:
    return name in _BARE_SURNAMES or (name[-1:] == "모" and name[:-1].strip() in _SURNAMES)


@lru_cache(maxsize=20_000)
def place_parts(name: str) -> tuple[str, str]:
    """A place's name without its administrative division, and that division: 광주 and 시."""
    match = _DIVISION.fullmatch(name)
    if match and not (match[2] == "군" and match[1] in PLACES):  # 프랑스군 is an army
        return match[1], match[2][-1]
    return name, ""


def usual_place(name: str) -> str:
    return PLACES[name][1] if name in PLACES else place_parts(name)[0]


def is_subsequence(short: str, long: str) -> bool:
    rest = iter(long)
    return all(character in rest for character in short)


def initials(name: str) -> tuple[str, str]:
    """The initials of a name in Latin letters, with and without those of its lower-case words."""
    words = re.findall(r"[^\W\d_]+", name)
    return "".join(word[0] for word in words).upper(), "".join(word[0] for word in words if word[0].isupper())


@lru_cache(maxsize=50_000)
def may_be_one(a: str, b: str, people: bool) -> bool:
    """Whether two names, without spaces, could be spellings or short forms of one name."""
    short, long = (a, b) if len(a) <= len(b) else (b, a)
    if short == long or has_hangul(a) != has_hangul(b):
        return True
    if people:
        return is_subsequence(short.removesuffix("이"), long) or _differ_slightly(short, long)
    if a in PLACES and b in PLACES:
        return PLACES[a] == PLACES[b]
    if usual_place(a) == usual_place(b):
        return True
    if long.startswith(short):  # a parent and its subsidiary, unless the shorter lacks a trade: 누리온
        rest = long[len(short) :]
        has_trade = any(short[-size:] in _BUSINESSES for size in range(2, min(len(short), 6)))
        return rest in _DESCRIPTIONS or not has_trade
    return is_subsequence(short.upper(), long.upper()) or _differ_slightly(short, long)


def _differ_slightly(short: str, long: str) -> bool:
    """Two spellings of a foreign name differ in one syllable; so do two Korean names, but they are short."""
    return len(short) == len(long) >= 5 and short[:2] == long[:2] and short[-1] == long[-1] and (
        sum(x != y for x, y in zip(short, long)) == 1
    )  # fmt: skip
