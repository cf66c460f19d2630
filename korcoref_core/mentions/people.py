"""Names with titles: 한도윤 장관, 김 전 대표, 박모(34) 씨, 청장 구본율."""

from korcoref_core.candidate import Candidate
from korcoref_core.lexicon import NOUNS, PLACES, TITLE_CLASSES, WORDS, gender_of, listed_ending
from korcoref_core.mentions.attributes import is_free_of_endings, person_spelling, respell
from korcoref_core.mentions.layout import Layout
from korcoref_core.names import is_surname_only, surname_of

MAX_WORDS_BEFORE_TITLE = 4
_AFTER_ANY_NAME = frozenset({"씨", "님"})


class People:
    """Joins names and titles, remembering them, so that 이 장관 is a surname after 이정식 장관."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._seen: set[tuple[str, str]] = set()

    def holder_of(self, title: Candidate, before: list[Candidate]) -> int | None:
        """Where the name that owns this title stands among the nouns directly before it."""
        word = _title_word(title)
        for at in range(len(before) - 1, max(len(before) - 1 - MAX_WORDS_BEFORE_TITLE, -1), -1):
            noun, adjacent = before[at], at == len(before) - 1
            if noun.type == "PS" and noun.head == noun.title:
                continued = adjacent and (word in _AFTER_ANY_NAME or noun.title + word in NOUNS)
                return at if continued else None
            if noun.key == "모" or (noun.key in WORDS["title_prefix"] and at and before[at - 1].type == "PS"):
                continue
            direct = all(between.key in WORDS["title_prefix"] for between in before[at + 1 :])
            if not direct and NOUNS.get(word) == "address":
                return None
            if noun.type == "PS" or self._is_name(noun, word, direct):
                return at
        return None

    def _is_name(self, noun: Candidate, title: str, direct: bool) -> bool:
        """Whether a noun that the encoder did not take for a person is one, given the title after it."""
        letters = self._layout.tag_letters[noun.first : noun.last + 1].lower()
        if is_surname_only(noun.key):
            known = (noun.key[0], title) in self._seen
            return direct and (known or title == "씨" or letters[0] in "pl")
        if direct and noun.kind == "name" and NOUNS.get(title) == "address" and noun.key not in PLACES:
            return noun.type is None or title == "씨"
        if direct and title == "씨":
            return len(noun.key) in (2, 3) and not noun.semantic_class
        return looks_like_full_name(noun, letters) and (direct or noun.kind == "name")

    def join(self, name: Candidate, title: Candidate) -> None:
        """Makes the title's candidate the whole mention."""
        document = self._layout.document
        word = _title_word(title)
        if name.title and name.head == name.title:
            word = name.title if word in _AFTER_ANY_NAME else name.title + word
        written = name.name or document.surface(name.first, name.last)
        polite = title.honorific or title.key == "님"
        respell(title, person_spelling(name.key + title.key, written, word))
        if polite:
            title.honorific = "honorific"
        title.first, title.extent, title.modifier = name.first, min(name.extent, title.extent), name.modifier
        self._remember(title)

    def add_leading_title(self, title: Candidate, noun: Candidate) -> None:
        """Gives a name the title before it, and takes three syllables there for a name: 주장 여도훈."""
        if noun.type != "PS":
            letters = self._layout.tag_letters[noun.first : noun.last + 1].lower()
            if title.bracketed and noun.role == "other" and surname_of(noun.key) and len(noun.key) in (2, 3):
                letters, noun.type = "p", None  # the office holder in 산림청(청장 ○○○)
            elif not looks_like_full_name(noun, letters):
                return
            respell(noun, person_spelling(noun.key, noun.key, ""))
        if title.semantic_class != "address" and title.number != "plural" and not noun.title:
            noun.title = title.head
            noun.gender = gender_of(listed_ending(title.head, ""))
            self._remember(noun)

    def _remember(self, person: Candidate) -> None:
        self._seen.add((person.surname, person.title))
        self._seen.add((person.surname, listed_ending(person.title, "")))


def looks_like_full_name(noun: Candidate, letters: str) -> bool:
    """Three syllables that start with a surname, and that Kiwi knows as no common noun."""
    if noun.type is not None or noun.semantic_class or not surname_of(noun.key):
        return False
    if "p" in letters:
        return len(noun.key) in (2, 3, 4) and is_free_of_endings(noun.key)
    return len(noun.key) == 3 and len(letters) == 3 and is_free_of_endings(noun.key)


def is_title(noun: Candidate) -> bool:
    if noun.kind == "name":  # 서울시장, 고용노동부장관
        return noun.type != "PS" and NOUNS.get(listed_ending(noun.key, "")) in ("title", "title_after_name")
    return (
        noun.semantic_class in TITLE_CLASSES or NOUNS.get(noun.key) == "address"
    ) and noun.number != "plural"


def _title_word(title: Candidate) -> str:
    return title.head or title.key
