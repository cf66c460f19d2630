"""What one use of a word shows, the document's other uses of it share."""

from collections import Counter

from korcoref_core.candidate import SUBJECT_ROLES, Candidate
from korcoref_core.lexicon import WORDS
from korcoref_core.mentions.attributes import describe, make_name
from korcoref_core.mentions.layout import Layout
from korcoref_core.mentions.misread_names import ROLE_OF_PARTICLE
from korcoref_core.names import has_hangul

_HUMAN_VERBS = WORDS["verb_of_person"]
_PARTICLES = frozenset("은는을를의와과가")
_NEVER_END_A_NAME = frozenset("는를")


def share_between_repeats(layout: Layout, phrases: list[Candidate]) -> None:
    """Edits the phrases in place, and may add names nested in them."""
    _cut_particles(layout, phrases)
    names = _names(phrases)
    people = _people(layout, phrases)
    nested = []
    for phrase in phrases:
        key = phrase.key
        if phrase.type is None and phrase.kind in ("name", "nominal"):
            name = names.get(key) or (key[-1] == "이" and names.get(key[:-1]))
            if not name and phrase.kind == "nominal" and len(phrase.head) > 3 and phrase.head in names:
                name, phrase.first, phrase.key = (
                    names[phrase.head],
                    phrase.head_first,
                    phrase.head,
                )  # 계열사 ○○
            if name and name is not phrase and _may_be_name(phrase, name):
                _become(layout, phrase, name)
            if phrase.animacy is None and key in people:
                phrase.animacy, phrase.number, phrase.generic = "human", phrase.number or "singular", False
        elif " " in phrase.name and phrase.type != "PS" and phrase.first == phrase.head_first:
            nested += _nested_name(layout, phrase, names)
    alone = {phrase.key for phrase in phrases if phrase.role != "compound"}
    _demote_name_parts(phrases, alone)
    if nested := [phrase for phrase in nested if phrase.key in alone]:
        phrases += nested
        phrases.sort(key=lambda phrase: phrase.last)
    _demote_glosses(phrases)


def _cut_particles(layout: Layout, phrases: list[Candidate]) -> None:
    """Kiwi may take a rare name and its particle for one noun, which the bare name elsewhere gives away."""
    letters = layout.tag_letters
    suspects = [
        p for p in phrases if p.key[-1] in _PARTICLES and letters[p.last + 1] < "a" and len(p.head) > 3
    ]
    if not suspects:
        return
    heads = {phrase.head for phrase in phrases}
    stems = Counter(head[:-1] for head in {phrase.head for phrase in suspects})
    for phrase in suspects:
        stem, particle = phrase.head[:-1], phrase.head[-1]
        if stem in heads or stems[stem] > 1 or particle in _NEVER_END_A_NAME:
            phrase.key, phrase.head, phrase.name = phrase.key[:-1], stem, phrase.name[:-1]
            phrase.role, phrase.particle = ROLE_OF_PARTICLE[particle], 1


def _names(phrases: list[Candidate]) -> dict[str, Candidate]:
    names: dict[str, Candidate] = {}
    for phrase in phrases:
        if phrase.name and (phrase.type or phrase.name.replace(" ", "") not in names):
            names[phrase.name.replace(" ", "")] = phrase
    return names


def _people(layout: Layout, phrases: list[Candidate]) -> set[str]:
    """The words that somewhere laugh, answer or take 에게."""
    forms, words = layout.document.morphemes.forms, layout.document.words
    people = set()
    for phrase in phrases:
        if phrase.animacy is None and phrase.type is None:
            if phrase.role == "topic" or (phrase.name and phrase.role in SUBJECT_ROLES):
                verb = words.heads[phrase.word]
                if verb > 0 and forms[words.bounds[verb]] in _HUMAN_VERBS:
                    people.add(phrase.key)
            elif phrase.role == "dative":
                people.add(phrase.key)
    return people


def _may_be_name(phrase: Candidate, name: Candidate) -> bool:
    """A surname or an everyday noun needs more than its spelling: 이 and 한 are also determiners."""
    if phrase.kind == "name":
        return True
    if len(phrase.key) == 1:
        return name.type == "PS" and not name.title and phrase.role != "compound" and not phrase.modifier
    return not phrase.generic and phrase.semantic_class in ("", name.semantic_class)


def _become(layout: Layout, phrase: Candidate, name: Candidate) -> None:
    if not phrase.name:
        text = layout.document.surface(phrase.first, phrase.last)
        phrase.kind, phrase.name, phrase.generic = "name", text[: len(text) - phrase.particle], False
    phrase.type, phrase.surname = name.type, name.surname
    phrase.semantic_class = phrase.semantic_class or name.semantic_class
    phrase.animacy = name.animacy or phrase.animacy


def _nested_name(layout: Layout, outer: Candidate, names: dict[str, Candidate]) -> list[Candidate]:
    """The first word of a longer name, if it is also a name by itself: 프랑스 in 프랑스 국립 도서관."""
    document = layout.document
    alone = names.get(outer.name.split()[0])
    last = document.words.bounds[document.morphemes.words[outer.first] + 1] - 1
    if (
        alone is None
        or alone.type != "LC"
        or last >= outer.last
        or outer.semantic_class in ("work", "region")
    ):
        return []
    inner = describe(layout, outer.first, last)
    make_name(layout, inner, "LC")
    return [inner] if inner.key == alone.key else []


def _demote_name_parts(phrases: list[Candidate], alone: set[str]) -> None:
    """가람 is no entity where the text only ever says 가람 왕국."""
    uses = Counter(phrase.key for phrase in phrases if phrase.first < phrase.head_first)
    outer = None
    for phrase in reversed(phrases):
        if outer is None or outer.first != phrase.first:
            outer = phrase
        elif phrase.name and phrase.key not in alone and outer.animacy != "human" and outer.head != "측":
            repeated = uses[outer.key] > 1 and phrase.type != "OG"
            if outer.name or repeated:
                _demote(phrase)


def _demote(name: Candidate) -> None:
    name.kind, name.name, name.generic = "nominal", "", True


def _demote_glosses(phrases: list[Candidate]) -> None:
    """The spelling in 가람(伽藍) names no entity of its own, unless the text goes on to use it."""
    glosses = [
        p for p in phrases if p.bracketed and p.name and not has_hangul(p.key) and not _is_acronym(p.key)
    ]
    used = {phrase.key for phrase in phrases if phrase.name and not phrase.bracketed} if glosses else ()
    for gloss in glosses:
        if gloss.key not in used:
            _demote(gloss)


def _is_acronym(key: str) -> bool:
    return key.isascii() and 2 * sum(map(str.isupper, key)) > len(key) > 1
