"""Names with titles: 한재민 장관, 김 전 대표, 박모(34) 씨, 청장 모한별."""

from korcoref_core.candidate import Candidate
from korcoref_core.lexicon import NOUNS, PLACES, TITLE_CLASSES, WORDS, gender_of, listed_ending, office_of
from korcoref_core.mentions.attributes import STOP, is_free_of_endings, person_spelling, respell
from korcoref_core.mentions.layout import Layout
from korcoref_core.names import is_surname_only, surname_of

MAX_WORDS_BEFORE_TITLE = 4
_AFTER_ANY_NAME = frozenset({"씨", "님"})


def holder_of(layout: Layout, title: Candidate, before: list[Candidate]) -> int | None:
    """Where the name that owns this title stands among the nouns directly before it."""
    word = title.head
    direct = True  # nothing but the 전 of 김 전 장관 stands between
    for at in range(len(before) - 1, max(len(before) - 1 - MAX_WORDS_BEFORE_TITLE, -1), -1):
        noun = before[at]
        if noun.type == "PS" and noun.head == noun.title:  # 김 교수 님, but not 김 장관 비서
            continued = word in _AFTER_ANY_NAME or noun.title + word in NOUNS
            return at if continued and at == len(before) - 1 else None
        if noun.key in WORDS["title_prefix"] and at and (noun.type != "PS" or before[at - 1].type == "PS"):
            continue
        if not direct and NOUNS.get(word) == "address":
            return None
        if at and len(noun.key) > 2 and noun.key[-1] in "대부청" and before[at - 1].surname:
            direct = False  # an employer, whatever it is taken for: 신예솔 가람대 교수
            continue
        if noun.type == "PS" or _is_name(layout, noun, word, direct):
            return at
        direct = False
    return None


def _is_name(layout: Layout, noun: Candidate, title: str, direct: bool) -> bool:
    """Whether a noun that the encoder did not take for a person is one, given the title after it."""
    letters = layout.letters_of(noun)
    if is_surname_only(noun.key):
        return direct and (title == "씨" or letters[0] in "pl")
    if direct and title == "씨":
        return noun.key not in PLACES and (
            noun.kind == "name" or len(noun.key) in (2, 3) and not noun.semantic_class
        )
    if looks_like_full_name(noun, letters):
        return direct or (noun.kind == "name" and NOUNS.get(title) != "title_after_name")
    unknown = noun.kind == "name" and noun.type is None and not noun.semantic_class and letters[-1] == "p"
    return direct and unknown and NOUNS.get(title) != "title_after_name"


def join_title(layout: Layout, name: Candidate, title: Candidate) -> None:
    """Makes the title's candidate the whole mention."""
    word = title.head
    if name.title and name.head == name.title:
        word = name.title if word in _AFTER_ANY_NAME else name.title + word
    written = name.name or layout.document.surface(name.first, name.last)
    honorific = title.honorific
    respell(title, person_spelling(name.key + title.key, written, word))
    title.honorific = title.honorific or honorific
    title.first, title.extent, title.modifier = name.first, min(name.extent, title.extent), name.modifier


def add_trailing_title(layout: Layout, name: Candidate, title: Candidate) -> None:
    """Gives a name the title and role that follow its brackets; the mention ends before them."""
    written = name.name or layout.document.surface(name.first, name.last)
    respell(name, person_spelling(name.key, written, title.head, name.head))
    name.role, title.kind = title.role, STOP


def add_leading_title(layout: Layout, title: Candidate, noun: Candidate) -> None:
    """Gives a name the title before it, and takes three syllables there for a name: 주장 여민준."""
    if noun.type != "PS":
        letters = layout.letters_of(noun)
        closes_item = layout.tag_letters[noun.last + 1] in "os"
        in_office = title.bracketed and closes_item and len(noun.key) in (2, 3)  # 산림청(청장 ○○○)
        if not (
            in_office and surname_of(noun.key) and not noun.generic or looks_like_full_name(noun, letters)
        ):
            return
        respell(noun, person_spelling(noun.key, noun.key, ""))
    if title.semantic_class != "address" and title.number != "plural" and not noun.title:
        noun.title = title.head
        noun.gender = gender_of(office_of(title.head))
        if title.bracketed:  # only a label there
            title.kind = STOP


def looks_like_full_name(noun: Candidate, letters: str) -> bool:
    """Three syllables that start with a surname, and that Kiwi knows as no common noun."""
    if noun.type is not None or noun.semantic_class or not surname_of(noun.key):
        return False
    if "p" in letters:
        return len(noun.key) - len(surname_of(noun.key)) in (1, 2) and is_free_of_endings(noun.key)
    return len(noun.key) == 3 and len(letters) == 3 and is_free_of_endings(noun.key)


def is_title(noun: Candidate, after_person: bool = False) -> bool:
    """Whether a noun is a title. After a person's name any word that ends in one is: 부행장, 소방서장."""
    if noun.key == "씨":
        return True
    if noun.type == "PS" or noun.number == "plural":
        return False
    if after_person:
        return NOUNS.get(office_of(noun.head)) in TITLE_CLASSES
    if noun.kind == "name":  # 서울시장, 고용노동부장관
        return NOUNS.get(listed_ending(noun.key)) in ("title", "title_after_name")
    return noun.semantic_class in TITLE_CLASSES or NOUNS.get(noun.key) == "address"
