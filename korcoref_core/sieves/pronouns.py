"""Sieves for pronouns."""

from collections.abc import Iterator

from korcoref_core.candidate import SUBJECT_ROLES, Candidate
from korcoref_core.lexicon import WORDS
from korcoref_core.sieves.resolution import Resolution
from korcoref_core.sieves.salience import link_best, looking_back, salience

_PEOPLE_KEPT = 30
_PERSON_SENTENCES = 25
_SELF_SENTENCES = 6
_GROUP_SENTENCES = 2
_PLACE_SENTENCES = 3
_DESCRIPTION = 30
_STRANGER = 60  # described, and never mentioned again
_MAYBE_HUMAN = 60
_CONFIDENCE = frozenset({"있", "없", "넘치"})  # 자신이 있다


def _pronouns(resolution: Resolution, semantic_class: str) -> list[int]:
    candidates = resolution.candidates
    return [
        index for index in resolution.of_kind["pronoun"] if candidates[index].semantic_class == semantic_class
    ]


def _means_self(resolution: Resolution, pronoun: Candidate) -> bool:
    """In plain narration 저 and 제 are "himself": a speaker who says 저 of themselves speaks politely."""
    if pronoun.honorific != "humble" or pronoun.quotation >= 0:
        return False
    document = resolution.document
    stop = document.words.bounds[document.sentence_bounds[pronoun.sentence + 1]]
    return document.morphemes.forms[max(stop - 2, 0)] in ("다", "ᆫ다", "는다")


def reported_speaker(resolution: Resolution) -> None:
    """나 is the named subject of the sentence that quotes it: 마 감독은 “제 탓”이라고 말했다."""
    candidates = resolution.candidates
    for index in _pronouns(resolution, "personal"):
        pronoun = candidates[index]
        if pronoun.person == 1 and pronoun.number == "singular" and pronoun.speaker >= 0:
            subject = candidates[pronoun.speaker]
            if subject.name and subject.sentence == pronoun.sentence:
                resolution.link(index, pronoun.speaker)


def speaker(resolution: Resolution) -> None:
    """나 is the speaker of its quotation, or else the narrator; 너 and 이놈 are the one spoken to."""
    candidates = resolution.candidates
    latest: dict[tuple[int, str | None, int], int] = {}
    for index in _pronouns(resolution, "personal"):
        pronoun = candidates[index]
        person = 2 if pronoun.quotation >= 0 and pronoun.key in WORDS["scolding"] else pronoun.person
        if person not in (1, 2) or _means_self(resolution, pronoun):
            continue
        voice = person, pronoun.number, pronoun.quotation
        referent = pronoun.speaker if person == 1 else pronoun.addressee
        if voice in latest:
            resolution.link(index, latest[voice])
        elif referent not in (-1, index) and pronoun.number == "singular":
            resolution.link(index, referent)
        latest[voice] = index


def reflexive(resolution: Resolution) -> None:
    """자신 is the subject of its sentence, if that is a name or a pronoun: 류 의원은 자신의 글을."""
    candidates = resolution.candidates
    for index in _reflexives(resolution):
        subjects = _subjects(resolution, index)
        if subjects and candidates[subjects[0]].kind != "nominal":
            resolution.link(index, subjects[0])


def distant_reflexive(resolution: Resolution) -> None:
    """Any other 자신 is a subject of its sentence, or else the most salient person before it."""
    candidates = resolution.candidates
    for index in _reflexives(resolution):
        if resolution.resolved[index] or resolution.link_first(index, _subjects(resolution, index)):
            continue
        scored = [
            (_person_salience(resolution, index, other), other)
            for other in looking_back(resolution, index, _SELF_SENTENCES)
            if candidates[other].sentence < candidates[index].sentence
            and (
                _may_be_person(candidates[other])
                or candidates[other].role == "topic"
                and candidates[other].name
            )
        ]
        link_best(resolution, index, scored)


def _reflexives(resolution: Resolution) -> Iterator[int]:
    forms = resolution.document.morphemes.forms
    for index in resolution.of_kind["pronoun"]:
        pronoun = resolution.candidates[index]
        means_self = pronoun.semantic_class == "reflexive" or _means_self(resolution, pronoun)
        if means_self and _CONFIDENCE.isdisjoint(forms[pronoun.last + 1 : pronoun.last + 3]):
            yield index


def _subjects(resolution: Resolution, pronoun: int) -> list[int]:
    """The subjects before a pronoun in its sentence, the likeliest first."""
    candidates = resolution.candidates

    def rank(index: int) -> int:
        subject = candidates[index]
        elsewhere = subject.quotation != candidates[pronoun].quotation
        return (
            4 * elsewhere
            - (subject.role == "topic")
            - (subject.animacy == "human")
            - (subject.kind != "nominal")
        )

    return sorted(
        (index for index in looking_back(resolution, pronoun, 0) if _is_agent(candidates[index])), key=rank
    )


def _is_agent(candidate: Candidate) -> bool:
    if candidate.role not in SUBJECT_ROLES or candidate.bracketed:
        return False
    if candidate.kind == "interrogative" or candidate.key in WORDS["anyone"]:
        return False
    return candidate.animacy == "human" or candidate.kind == "name" or candidate.semantic_class == "reflexive"


def interrogative(resolution: Resolution) -> None:
    """A question word before 이다 is the subject of its sentence: 범인은 누구인가."""
    candidates = resolution.candidates
    for index in resolution.of_kind["interrogative"]:
        if candidates[index].role == "predicate":
            earlier = looking_back(resolution, index, 0)
            resolution.link_first(
                index, (other for other in earlier if candidates[other].role in SUBJECT_ROLES)
            )


def personal_pronoun(resolution: Resolution) -> None:
    """그, 그녀 and 그들 go to the most salient person who agrees with them."""
    candidates = resolution.candidates
    waiting = {index for index in _pronouns(resolution, "personal") if candidates[index].person == 3}
    people: list[int] = []
    for index, candidate in enumerate(candidates if waiting else ()):
        if index in waiting and not resolution.resolved[index]:
            plural = candidate.number == "plural"
            reach = _GROUP_SENTENCES if plural else _PERSON_SENTENCES
            scored = [
                (_person_salience(resolution, index, other), other)
                for other in people[-_PEOPLE_KEPT:]
                if (candidates[other].number == "plural") == plural
                and candidate.sentence - candidates[other].sentence <= reach
                and candidates[other].last < candidate.first
            ]
            link_best(resolution, index, scored)
        if candidate.animacy in ("human", None) and _may_be_person(candidate):
            people.append(index)


def _may_be_person(candidate: Candidate) -> bool:
    if candidate.animacy == "human":
        return candidate.person == 3 and candidate.role not in ("compound", "predicate")
    return candidate.kind == "name" and candidate.animacy is None and candidate.role in SUBJECT_ROLES


def _person_salience(resolution: Resolution, pronoun: int, antecedent: int) -> float:
    earlier = resolution.candidates[antecedent]
    score = salience(resolution, pronoun, antecedent)
    if earlier.animacy != "human":
        return score - _MAYBE_HUMAN
    if earlier.kind == "nominal":
        return score - _DESCRIPTION - _STRANGER * (resolution.partition.size(antecedent) == 1)
    return score


def demonstrative(resolution: Resolution) -> None:
    """그곳 goes to a place, and 그해 to a year. 이것, 이는 and 이에 point at clauses, and stay alone."""
    candidates = resolution.candidates
    for index in _pronouns(resolution, "demonstrative"):
        pronoun = candidates[index]
        if pronoun.animacy == "thing" or pronoun.quotation >= 0:
            continue
        earlier = looking_back(resolution, index, _PLACE_SENTENCES)
        if pronoun.animacy == "time":
            resolution.link_first(
                index, (other for other in earlier if _names_time(pronoun, candidates[other]))
            )
        elif pronoun.key + resolution.form_after(index) != "여기에":  # "in addition"
            scored = [
                (fit - 3 * (index - other) - 30 * (pronoun.sentence - candidates[other].sentence), other)
                for other in earlier
                if (fit := _place_score(candidates[other])) is not None
            ]
            link_best(resolution, index, scored)


def _place_score(earlier: Candidate) -> float | None:
    if earlier.animacy == "place" and not earlier.generic:
        fit = -20.0 if earlier.kind == "nominal" else 0.0
    elif earlier.kind == "name" and (earlier.type == "OG" or not earlier.animacy):
        fit = -90.0
    else:
        return None
    return fit - 40 * (earlier.role in ("genitive", "compound")) - 80 * earlier.bracketed


def _names_time(pronoun: Candidate, earlier: Candidate) -> bool:
    if earlier.type != "DT" or earlier.bracketed or earlier.generic:
        return earlier.key == pronoun.key
    return earlier.key[-1] == {"날": "일", "해": "년", "년": "년"}.get(pronoun.key[-1])


def pronoun_string(resolution: Resolution) -> None:
    """A personal pronoun that found no antecedent joins the last one like it: 그들 … 그들."""
    candidates = resolution.candidates
    latest: dict[str, int] = {}
    for index in resolution.of_kind["pronoun"]:
        pronoun = candidates[index]
        if pronoun.semantic_class in ("personal", "pair") and pronoun.person == 3:
            if pronoun.key in latest and not resolution.resolved[index]:
                resolution.link(index, latest[pronoun.key])
            latest[pronoun.key] = index
