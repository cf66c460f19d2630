"""Who speaks each quotation, and to whom."""

from bisect import bisect_left

from korcoref_core.candidate import SUBJECT_ROLES, Candidate
from korcoref_core.document import Document
from korcoref_core.lexicon import WORDS
from korcoref_core.mentions import layout_of

_QUOTATIVES = frozenset(
    {"하", "하고", "라고", "이라고", "고", "라며", "이라며", "며", "면서", "라면서", "이", "이렇"}
)
_SEARCH_CANDIDATES = 30


def add_speakers(document: Document) -> None:
    """Sets `speaker` and `addressee` on the candidates inside quotations."""
    quotations = layout_of(document).brackets.quotations
    candidates = document.candidates
    if not any(candidate.quotation >= 0 for candidate in candidates):
        return
    attribution = _Attribution(document, quotations)
    speakers = attribution.speakers()
    addressees = attribution.addressees(speakers)
    for candidate in candidates:
        if candidate.quotation >= 0:
            candidate.speaker = speakers[candidate.quotation]
            candidate.addressee = addressees[candidate.quotation]


class _Attribution:
    def __init__(self, document: Document, quotations: list[tuple[int, int]]) -> None:
        self.document, self.quotations = document, quotations
        self.candidates = document.candidates
        self.agents = [index for index, candidate in enumerate(self.candidates) if _can_speak(candidate)]
        self.positions = [self.candidates[index].first for index in self.agents]

    def speakers(self) -> list[int]:
        speakers = [self._stated_speaker(number) for number in range(len(self.quotations))]
        # Where the text names no speaker, the 나 of a quotation stands for them.
        own_words = {
            candidate.quotation: index
            for index, candidate in enumerate(self.candidates)
            if candidate.person == 1 and candidate.number == "singular"
        }
        for number, speaker in enumerate(speakers):
            if speaker >= 0:
                continue
            if self._is_reported(number) and not self._opens_line(number):
                speakers[number] = self._last_agent(number, sentences=6)  # 이어 “…”라고 말했다
            elif number >= 2 and self._follows_directly(number):
                speakers[number] = speakers[number - 2]  # turns alternate
            elif not self._follows_directly(number):
                speakers[number] = self._last_agent(number, sentences=2)
            if speakers[number] < 0:
                speakers[number] = own_words.get(number, -1)
        return speakers

    def addressees(self, speakers: list[int]) -> list[int]:
        """The nearest other speaker, or else the last other person named."""
        addressees = []
        for number, speaker in enumerate(speakers):
            own = self._identity(speaker)
            near = [n for n in (number - 1, number + 1, number - 2, number + 2) if 0 <= n < len(speakers)]
            at = bisect_left(self.positions, self.quotations[number][0])
            told = self._told(self.quotations[number][0])
            others = [told, *(speakers[n] for n in near), *self.agents[max(at - 6, 0) : at][::-1]]
            addressees.append(
                next((other for other in others if other >= 0 and self._identity(other) != own), -1)
            )
        return addressees

    def _told(self, opener: int) -> int:
        """The 지영 of 지영에게 “…”."""
        at = bisect_left(self.candidates, opener, key=lambda candidate: candidate.first) - 1
        told = at >= 0 and self.candidates[at].role == "dative" and self.candidates[at].last >= opener - 4
        return at if told else -1

    def _identity(self, index: int) -> str:
        if index < 0:
            return ""
        candidate = self.candidates[index]
        return str(index) if candidate.quotation >= 0 else candidate.name.removesuffix("이") or candidate.key

    def _sentence(self, morpheme: int) -> int:
        return self.document.words.sentences[self.document.morphemes.words[morpheme]]

    def _follows_directly(self, number: int) -> bool:
        return number > 0 and self.quotations[number][0] - self.quotations[number - 1][1] <= 2

    def _opens_line(self, number: int) -> bool:
        start = self.document.morphemes.starts[self.quotations[number][0]]
        return self.document.clean.text[start - 1 : start] in ("", "\n")

    def _is_reported(self, number: int) -> bool:
        after = self.quotations[number][1] + 1
        return not _QUOTATIVES.isdisjoint(self.document.morphemes.forms[after : after + 1])

    def _stated_speaker(self, number: int) -> int:
        """The subject of the sentence that holds the quotation, or of the one that reports it."""
        opener, closer = self.quotations[number]
        morphemes = self.document.morphemes
        sentence = self._sentence(opener)
        if opener and morphemes.tags[opener - 1] not in ("SF", "SSC", "SE"):  # 그는 웃으며,⏎“…”
            sentence = min(sentence, self._sentence(opener - 1))
        at = bisect_left(self.positions, opener)
        before = [
            index
            for index in self.agents[max(at - _SEARCH_CANDIDATES, 0) : at]
            if self.candidates[index].sentence >= sentence
        ]
        following = self.agents[at] if at < len(self.agents) else -1
        if following >= 0 and closer + 1 < len(morphemes):
            next_opener = (
                self.quotations[number + 1][0] if number + 1 < len(self.quotations) else len(morphemes)
            )
            candidate = self.candidates[following]
            if candidate.sentence > self._sentence(closer + 1) or candidate.first > next_opener:
                following = -1
        if before:
            topics = [index for index in before if self.candidates[index].role == "topic"]
            return (topics or before)[-1]
        if following >= 0 and (self._is_reported(number) or self._speaks(self.candidates[following])):
            return following
        return -1

    def _speaks(self, subject: Candidate) -> bool:
        stop = self.document.words.bounds[self.document.sentence_bounds[subject.sentence + 1]]
        morphemes = self.document.morphemes
        finished = morphemes.tags[stop - 1] == "SF"
        return finished and not WORDS["speech_verb"].isdisjoint(
            morphemes.forms[max(subject.last, stop - 8) : stop]
        )

    def _last_agent(self, number: int, sentences: int) -> int:
        opener = self.quotations[number][0]
        at = bisect_left(self.positions, opener)
        if at and self._sentence(opener) - self.candidates[self.agents[at - 1]].sentence <= sentences:
            return self.agents[at - 1]
        return -1


def _can_speak(candidate: Candidate) -> bool:
    return (
        candidate.role in SUBJECT_ROLES
        and candidate.quotation < 0
        and candidate.semantic_class != "reflexive"
        and candidate.kind != "interrogative"
        and (candidate.animacy == "human" or (candidate.kind == "name" and candidate.type != "LC"))
    )
