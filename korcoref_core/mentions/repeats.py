"""What one use of a word shows, the document's other uses of it share."""

from korcoref_core.candidate import SUBJECT_ROLES, Candidate
from korcoref_core.lexicon import WORDS
from korcoref_core.mentions.layout import Layout

_HUMAN_VERBS = WORDS["verb_of_person"]


def share_between_repeats(layout: Layout, phrases: list[Candidate]) -> None:
    """A word that once laughs or answers is a person everywhere, and one that is once a name is always one."""
    forms, words = layout.document.morphemes.forms, layout.document.words
    names: dict[str, Candidate] = {}
    people: set[str] = set()
    for phrase in phrases:
        if phrase.kind == "name" and (phrase.type or phrase.name not in names):
            names[phrase.name] = phrase
        if phrase.animacy is None and phrase.role in SUBJECT_ROLES and phrase.type is None:
            verb = words.heads[phrase.word]
            if (
                verb > 0
                and forms[words.bounds[verb]] in _HUMAN_VERBS
                and (phrase.role == "topic" or phrase.name)
            ):
                people.add(phrase.key)
        elif phrase.role == "dative" and phrase.type is None and phrase.kind != "pronoun":
            people.add(phrase.key)

    for phrase in phrases:
        if phrase.type is not None or phrase.kind not in ("name", "nominal"):
            continue
        key = phrase.key
        name = names.get(key) or (key[-1] == "이" and names.get(key[:-1]))
        if name and name is not phrase and _may_be_name(phrase, name):
            phrase.kind, phrase.name, phrase.generic = "name", phrase.name or key, False
            phrase.type, phrase.surname = name.type, name.surname
            phrase.semantic_class = phrase.semantic_class or name.semantic_class
            phrase.animacy = name.animacy or phrase.animacy
        if phrase.animacy is None and key in people:
            phrase.animacy, phrase.number, phrase.generic = "human", phrase.number or "singular", False


def _may_be_name(phrase: Candidate, name: Candidate) -> bool:
    """A surname or an everyday noun needs more than its spelling: 이 and 한 are also determiners."""
    if phrase.kind == "name":
        return True
    if len(phrase.key) == 1:
        return name.type == "PS" and not name.title and phrase.role != "compound" and not phrase.modifier
    return not phrase.generic and phrase.semantic_class in ("", name.semantic_class)
