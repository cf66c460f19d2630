"""The word lists in `data/`, and look-ups in them."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple


def _rows(name: str) -> Iterator[tuple[list[str], list[str]]]:
    """Each line's leading columns, and the words of its last."""
    for line in files("korcoref_core").joinpath("data", name).read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            *columns, words = line.split("\t")
            yield columns, words.split()


def _word_lists(*names: str) -> dict[str, frozenset[str]]:
    lists: dict[str, frozenset[str]] = {}
    for name in names:
        for (label,), words in _rows(name):
            lists[label] = lists.get(label, frozenset()).union(words)
    return lists


class Pronoun(NamedTuple):
    semantic_class: str
    person: int | None
    number: str | None
    gender: str | None
    animacy: str | None
    honorific: str | None


def _pronouns() -> Iterator[tuple[str, Pronoun]]:
    for (semantic_class, person, *attributes), forms in _rows("pronouns.tsv"):
        known = (None if value == "-" else value for value in attributes)
        pronoun = Pronoun(semantic_class, None if person == "-" else int(person), *known)
        yield from ((form, pronoun) for form in forms)


def _places() -> Iterator[tuple[str, tuple[str, str]]]:
    for (level,), names in _rows("places.tsv"):
        for name in names:
            yield name, ("country", name) if level == "countries" else (level, names[0])


WORDS = _word_lists("words.tsv", "derived_words.tsv")
PRONOUNS = dict(_pronouns())
PLACES = dict(_places())  # a name's level (country, area or province) and usual form
# A noun listed twice keeps its first class.
NOUNS = {
    word: label
    for name in ("derived_nouns.tsv", "nouns.tsv")
    for (label,), words in reversed(list(_rows(name)))
    for word in words
}
NAME_ENDINGS: dict[str, list[tuple[str, str]]] = {}  # strength and class
for (_strength, _label), _endings in _rows("name_endings.tsv"):
    for _ending in _endings:
        NAME_ENDINGS.setdefault(_ending, []).append((_strength, _label))

HUMAN_CLASSES = frozenset({"address", "title", "kin", "person", "group"})
ORGANIZATION_CLASSES = frozenset({"company", "agency", "organization", "school", "team"})
PLACE_CLASSES = frozenset({"country", "region", "facility", "nature"})
CLASSES = ("", *sorted({*NOUNS.values(), *(pronoun.semantic_class for pronoun in PRONOUNS.values())}))

TYPE_OF_CLASS = {**dict.fromkeys(ORGANIZATION_CLASSES, "OG"), **dict.fromkeys(PLACE_CLASSES, "LC")}
ANIMACY_OF_TYPE = {"PS": "human", "LC": "place", "OG": "thing", "DT": "time", "TI": "time"}
ANIMACY_OF_CLASS = {
    **dict.fromkeys(NOUNS.values(), "thing"),
    **dict.fromkeys(HUMAN_CLASSES, "human"),
    **dict.fromkeys(PLACE_CLASSES, "place"),
    "title_after_name": None,  # 시장 is a mayor or a market
    "animal": "animal",
    "time": "time",
}
TITLE_CLASSES = frozenset({"address", "title", "title_after_name"})


def _by_tail(endings: Iterable[str], size: int) -> dict[str, list[str]]:
    """Endings by their last characters, the longest first."""
    found: dict[str, list[str]] = {}
    for ending in sorted(endings, key=len, reverse=True):
        if len(ending) >= size:
            found.setdefault(ending[-size:], []).append(ending)
    return found


_NOUNS_BY_TAIL = _by_tail(NOUNS, 2)
_NAME_ENDINGS_BY_TAIL = _by_tail(NAME_ENDINGS, 1)


_WHOLE_WORDS = WORDS["whole_word"]
_CLASSING_SYLLABLES = frozenset("법팀왕딸병역곡집놈섬암")
# Kiwi keeps 국토부 and 산림청 whole, and no common noun that it tags as proper ends so.
_ENDINGS_OF_ANY_NAME = frozenset("부청처")


def listed_ending(noun: str, last_morpheme: str = "") -> str:
    """The longest ending of a noun that has a class.

    One that other words hold by chance, like the 신부 of 정보통신부, must be a morpheme of its own.
    """
    for ending in _NOUNS_BY_TAIL.get(noun[-2:], ()):
        if noun.endswith(ending) and (ending not in _WHOLE_WORDS or ending in (noun, last_morpheme)):
            return ending
    return noun if noun in NOUNS else last_morpheme if last_morpheme in _CLASSING_SYLLABLES else ""


def name_ending(name: str, ne_type: str = "", last_morpheme: str = "") -> tuple[str, str, str]:
    """A name's longest listed ending that suits its type, with the ending's strength and class."""
    for ending in _NAME_ENDINGS_BY_TAIL.get(name[-1:], ()):
        if not name.endswith(ending) or name == ending:
            continue
        apart = ending == last_morpheme or (ending in _ENDINGS_OF_ANY_NAME and len(name) > 2)
        for strength, label in NAME_ENDINGS[ending]:
            suits = TYPE_OF_CLASS.get(label) == ne_type or (ne_type == "OG" and ending in "시구도")
            if len(ending) > 1 or (suits if ne_type else apart):
                return ending, strength, label
    return "", "", ""


@lru_cache(maxsize=5000)
def office_of(title: str) -> str:
    """The part of a title that goes with a bare surname: 장관 of 국방장관, 대표 of 대표이사."""
    office = listed_ending(title, title[-2:]) or title
    return _SHORT_TITLES.get(office, office)


_SHORT_TITLES = {
    "대표이사": "대표", "도지사": "지사", "후보자": "후보", "구청장": "청장", "당선자": "당선인",
    "협회장": "회장", "선임연구원": "연구원", "책임연구원": "연구원", "수석연구원": "연구원",
    "연구위원": "위원", "참모총장": "총장",
}  # fmt: skip


def gender_of(noun: str) -> str | None:
    return "male" if noun in WORDS["male"] else "female" if noun in WORDS["female"] else None
