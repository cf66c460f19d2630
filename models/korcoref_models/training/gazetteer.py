"""Builds the gazetteer from pages, taking each title's class from its first sentence."""

import re
from collections.abc import Iterable
from typing import Any

from korcoref_models.analysis.gazetteer import Gazetteer

_LONGEST_TITLE = 16
_LONG_PAGE = 1500
_BRACKET = re.compile(r" \(.*\)$")
_LIFETIME = re.compile(r"\([^)]*(\d일[^)~]*[~∼–-]|\? ?[~∼]|생몰)")
_COPULA = re.compile(
    r"(의 (하나|일종)| 중 하나| 가운데 하나)?(이었다|였다|이다|다|[을를] (말한다|가리킨다))?[. ]*$"
)
_CLASS_NOUNS = {
    "person": "선수 배우 가수 정치인 작가 감독 학자 문신 무신 관료 군인 왕 황제 인물 시인 교수 운동가 "
    "성우 기업인 법조인 공무원 화가 소설가 작곡가 정치가 아나운서 모델 승려 무장 장군 왕비 희극인 "
    "방송인 언론인",
    "organisation": "기업 회사 학교 대학 기관 단체 정당 법인 구단 클럽 팀 그룹 밴드 조직 협회 연맹 부대 "
    "방송국 은행 항공사 위원회 연구소 신문 업체 재단 제조사 방송사 공사 기구 병원",
    "event": "대회 전투 사건 전쟁 선거 경기 시즌 축제 올림픽 리그 조약 반란 시상식 영화제 사고 월드컵",
    "work": "영화 드라마 소설 음반 앨범 싱글 노래 곡 게임 만화 애니메이션 프로그램 작품 책 시리즈 뮤지컬",
    "place": "도시 역 시 군 구 읍 면 동 마을 섬 산 강 하천 국가 나라 지역 도로 공항 현 주 수도 호수 공원 "
    "경기장 코뮌 자치체 정 촌 국도 사찰 왕국 구역 교차로 다리 건물 노선 지방 반도 산맥",
}


def _class_of(description: str) -> str:
    if "뜻으로 쓰" in description or "다음" in description[-25:]:
        return "ambiguous"
    noun = _COPULA.sub("", description[-30:]).rpartition(" ")[2]
    for kind, nouns in _CLASS_NOUNS.items():
        if any(noun == end or (len(end) > 1 and noun.endswith(end)) for end in nouns.split()):
            return kind
    return "person" if _LIFETIME.search(description) else "other"


def build_gazetteer(pages: Iterable[dict[str, Any]]) -> Gazetteer:
    """A name that several pages share takes the longest page's class."""
    titles: dict[str, tuple[str, bool]] = {}
    surnames = {}
    for page in sorted(pages, key=lambda page: page.get("length", 0)):
        words = _BRACKET.sub("", page["title"]).split()
        kind, long = _class_of(page["description"]), page.get("length", 0) >= _LONG_PAGE
        titles["".join(words)] = kind, long
        if kind == "person" and len(words) > 1:
            surnames[words[-1]] = "surname", long
    return Gazetteer.of({n: c for n, c in (surnames | titles).items() if 1 < len(n) <= _LONGEST_TITLE})
