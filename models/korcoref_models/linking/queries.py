"""What is to be linked: an entity with all its mentions, or a span that the user gave."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from korcoref_core.document import Document
from korcoref_core.entities import Entity
from korcoref_core.morphology import morpheme_span

MAX_MENTIONS = 3  # whose surroundings are read
NAMED_TYPES = ("PS", "LC", "OG")

_AGE = r" ?\([^()]{0,8}(?<!\d)\d{1,2}(?:세|살)?(?:[·, ][^()]*)?\)"
_AGED = re.compile(_AGE)
# 씨, 군 and 양 are how the press writes of those who have no title.
_HONORIFIC = re.compile(rf"(?:{_AGE})? ?(?:씨|[군양](?=[은이을의과에도]|\W|$))")
# Callings and ranks whose holders seldom have a page.
ORDINARY_ROLES = """
    회사원 직장인 주부 주민 시민 학생 대학생 대학원생 고교생 고등학생 중학생 초등학생 수험생 취업준비생
    어린이 자영업자 상인 농민 어민 운전자 택시기사 승객 고객 이용자 소비자 환자 피해자 피의자 목격자
    참가자 봉사자 학부모 이웃 할머니 할아버지 경비원 요리사 배달원 점원 주인 점주 사원 직원 신입사원 인턴
    주임 대리 과장 팀장 계장 매니저 주무관 사무관 서기관 연구사 연구관 담당자 담당 교사 간호사 사회복지사
    소방관 소방사 소방교 소방장 순경 경장 경사 경위 이장 통장 일병 상병 병장 하사 중사
""".split()  # noqa: SIM905
_ROLES = {role.removesuffix("인") for role in ORDINARY_ROLES}  # also as 회사원인
_ROLE = "|".join(ORDINARY_ROLES)
_ROLE_AFTER = re.compile(rf"(?:{_AGE})? ?(?:{_ROLE})(?=[은는이가을를의과와에도님]|\W|$)")
_UNDER_AGENCY = re.compile(r"\S+[부처청] (?:산하 )?((?:국립|한국|국가|중앙)\S{3,})")  # 산림청 국립산림과학원
_COUNTRY_PAIR = re.compile("[한미중일러][미중일러]{1,2}")  # 한중, 미일
_KOREA = ("한국", "대한민국", "우리나라", "남한")

Span = tuple[int, int]  # characters of the cleaned text


@dataclass(slots=True)
class Query:
    document: Document
    names: list[str]  # the first that leads to a page is used
    spans: list[Span]
    type: str | None = None
    given: bool = False  # someone chose the span, so it is likelier to have a page
    proper: bool = True  # False for 경찰, 국회 or 김 씨

    def morphemes(self, span: Span) -> tuple[int, int]:
        # A span that touches none is blank, so it has no candidate and the answer does not matter.
        return morpheme_span(self.document, *self.document.clean.original_span(*span)) or (0, 0)

    @property
    def has_honorific(self) -> bool:
        return any(_HONORIFIC.match(self.document.clean.text, end) for _, end in self.spans)

    @property
    def has_age(self) -> bool:
        return any(_AGED.match(self.document.clean.text, end) for _, end in self.spans)

    @property
    def has_ordinary_role(self) -> bool:
        after = (_ROLE_AFTER.match(self.document.clean.text, end) for _, end in self.spans)
        return self.type == "PS" and (self.word_before.removesuffix("인") in _ROLES or any(after))

    @property
    def word_before(self) -> str:
        """The word that stands one space before the first mention, if any."""
        text, start = self.document.clean.text, self.spans[0][0]
        before = text[max(start - 20, 0) : start]
        return before.split()[-1] if before[-1:] == " " and before[-2:-1].isalnum() else ""

    @property
    def follows_other_place(self) -> bool:
        """As 환경부 does in 케냐 환경부 and 케냐의 환경부."""
        word = self.word_before.removesuffix("의")
        if not word or word in _KOREA:
            return False
        first = self.morphemes(self.spans[0])[0]
        last = first - 1 - (word != self.word_before)
        return any(named.last == last and named.type == "LC" for named in self.document.named_entities)


def span_query(document: Document, span: Span, given: bool = True) -> Query:
    query = Query(document, [document.clean.text[span[0] : span[1]].strip()], [span], given=given)
    first, last = query.morphemes(span)
    named = document.named_entities
    at = bisect_right(named, last, key=lambda entity: entity.first) - 1
    if at >= 0 and named[at].last >= first:
        query.type = named[at].type
    return query


def entity_queries(document: Document) -> Iterator[tuple[Entity, Query]]:
    """One for each entity that has a proper name."""
    text, clean_span = document.clean.text, document.clean.clean_span
    for entity in document.entities:
        named = [mention for mention in entity.mentions if mention.kind == "name"]
        if not named or entity.type not in (*NAMED_TYPES, None):
            continue
        names, spans = [entity.name], []
        for mention in named:
            start, end = clean_span(mention.start, mention.end)
            if (found := text.find(entity.name, start, end)) >= 0:
                spans.append((found, found + len(entity.name)))
            elif entity.type != "PS" and text[start:end] not in entity.name:
                # The knowledge base may have only an acronym. A part of the name would prove nothing.
                names.append(text[start:end])
                spans.append((start, end))
        spans = spans or [clean_span(named[0].start, named[0].end)]
        if unit := _UNDER_AGENCY.fullmatch(entity.name):
            names.append(unit[1])
        names = list(dict.fromkeys(names))
        proper = entity.full_name or (entity.type == "LC" and len(entity.name) > 1)  # 경기 is also a noun
        proper = proper and not _COUNTRY_PAIR.fullmatch(entity.name)
        yield entity, Query(document, names, spans[:MAX_MENTIONS], entity.type, proper=proper)
