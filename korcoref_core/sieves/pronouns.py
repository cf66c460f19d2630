"""Sieves for pronouns."""

from korcoref_core.candidate import Candidate
from korcoref_core.sieves.resolution import Resolution
from korcoref_core.sieves.salience import link_best, looking_back, salience

_PEOPLE_KEPT = 12
_PERSON_SENTENCES = 25
_THING_SENTENCES = 1
_PLACE_SENTENCES = 3
_CONFIDENCE = frozenset({"있", "없", "넘치"})  # 자신이 있다


def _pronouns(resolution: Resolution, semantic_class: str) -> list[int]:
    candidates = resolution.candidates
    return [
        index for index in resolution.of_kind["pronoun"] if candidates[index].semantic_class == semantic_class
    ]


def speaker(resolution: Resolution) -> None:
    """나 is the speaker of its quotation, or else the narrator; 너 is the one spoken to."""
    candidates = resolution.candidates
    latest: dict[tuple[int | None, str | None, int], int] = {}
    for index in _pronouns(resolution, "personal"):
        pronoun = candidates[index]
        if pronoun.person == 3:
            continue
        voice = pronoun.person, pronoun.number, pronoun.quotation
        referent = pronoun.speaker if pronoun.person == 1 else pronoun.addressee
        if voice in latest:
            resolution.link(index, latest[voice])
        elif referent not in (-1, index) and pronoun.number == "singular":
            resolution.link(index, referent)
        latest[voice] = index


def reflexive(resolution: Resolution) -> None:
    """자신 is the subject of its sentence: 하 의원은 자신의 블로그에."""
    forms = resolution.document.morphemes.forms
    selves = []
    for index in _pronouns(resolution, "reflexive"):
        pronoun = resolution.candidates[index]
        if _CONFIDENCE.isdisjoint(forms[pronoun.last + 1 : pronoun.last + 3]):
            selves.append(index)
    _link_to_subject(resolution, selves)


def interrogative(resolution: Resolution) -> None:
    """A question word is the subject of its sentence: 범인은 누구인가."""
    candidates = resolution.candidates
    asked = [index for index in resolution.of_kind["interrogative"] if candidates[index].role == "predicate"]
    _link_to_subject(resolution, asked, sentences=0)


def _link_to_subject(resolution: Resolution, pronouns: list[int], sentences: int = 3) -> None:
    candidates = resolution.candidates
    for index in pronouns:
        pronoun = candidates[index]
        scored = []
        for other in looking_back(resolution, index, sentences):
            subject = candidates[other]
            if subject.role not in ("topic", "subject") or subject.bracketed:
                continue
            agent = (
                subject.animacy == "human" or subject.kind == "name" or subject.semantic_class == "reflexive"
            )
            if agent or pronoun.kind == "interrogative":
                elsewhere = subject.quotation != pronoun.quotation
                score = (
                    (subject.role == "topic")
                    + (subject.animacy == "human")
                    + 3 * subject.sentence
                    - 4 * elsewhere
                )
                scored.append((float(score), other))
        link_best(resolution, index, scored)


def personal_pronoun(resolution: Resolution) -> None:
    """그, 그녀 and 그들 go to the most salient person who agrees with them."""
    candidates = resolution.candidates
    waiting = {index for index in _pronouns(resolution, "personal") if candidates[index].person == 3}
    people: list[int] = []
    for index, candidate in enumerate(candidates if waiting else ()):
        if index in waiting and not resolution.resolved[index]:
            plural = candidate.number == "plural"
            reach = 2 if plural else _PERSON_SENTENCES
            scored = [
                (salience(resolution, index, other) + _person_score(candidates[other]), other)
                for other in people[-_PEOPLE_KEPT:]
                if (candidates[other].number == "plural") == plural
                and candidate.sentence - candidates[other].sentence <= reach
                and candidates[other].last < candidate.first
            ]
            link_best(resolution, index, scored)
        if _may_be_person(candidate):
            people.append(index)


def _may_be_person(candidate: Candidate) -> bool:
    if candidate.animacy == "human":
        return candidate.person == 3 and candidate.role not in ("compound", "predicate")
    return candidate.kind == "name" and candidate.animacy is None and candidate.role in ("topic", "subject")


def _person_score(candidate: Candidate) -> float:
    return -60 if candidate.animacy is None else -30 if candidate.kind == "nominal" else 0


def demonstrative(resolution: Resolution) -> None:
    """그곳 goes to a place, and 그해 to a year. 이것, 이는 and 이에 mostly point at a clause, and stay alone."""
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
