import pytest

from korcoref_core.candidate import KINDS, MODIFIERS, ROLES
from korcoref_core.lexicon import CLASSES
from korcoref_core.mentions import detect_mentions, make_candidate


def phrases(document):
    return {document.surface(candidate.first, candidate.last): candidate for candidate in document.candidates}


@pytest.mark.parametrize(
    ("rule", "text", "taken", "left"),
    [
        ("noun, not its particle", "고양이가 지붕을 건넜다.", "고양이", "고양이가"),
        ("noun, not a verb's root", "연구소가 백신을 개발했다.", "백신", "개발"),
        ("largest span of a head", "새벽 배송 차량이 멈췄다.", "배송 차량", "차량"),
        ("copula phrase", "그 건물은 오래된 등대이다.", "등대", "등대이다"),
        ("named entity kept whole", "{OG:하늘 바다 방송}이 문을 열었다.", "하늘 바다 방송", "하늘 바다"),
        ("name inside a phrase", "{OG:누리전자} 노조가 파업했다.", "누리전자", "노조"),
        ("stop head", "비가 올 수 있어 우산을 챙겼다.", "우산", "수"),
        ("pronoun, not determiner", "그는 그 가방을 들었다.", "그 가방", "가방"),
        ("pronoun, not numeral", "너는 사과 네 개를 먹었다.", "너", "네"),
        ("pronoun, not interjection", "네, 제가 가겠습니다.", "제", "네"),
        ("interrogative", "누가 어디에 갔느냐?", "어디", "갔느냐"),
        ("name with its title", "{PS:한재민} 장관이 왔다.", "한재민 장관", "한재민"),
        (
            "title after an office",
            "{PS:한재민} {OG:환경부} 장관이 왔다.",
            "한재민 환경부 장관",
            "환경부 장관",
        ),
        ("a relative is no title", "{PS:민수} 엄마가 왔다.", "민수", "민수 엄마"),
        ("name before a bracket", "누리재단(NRF)이 나섰다.", "누리재단", "누리재단(NRF)"),
        ("title in its marks", "「숲과 강의 노래」를 읽었다.", "숲과 강의 노래", "노래"),
        ("speech is no title", "그는 “노래가 좋다”고 했다.", "노래", "노래가 좋다"),
        ("측 is no part", "{OG:새봄유통}측은 부인했다.", "새봄유통", "새봄유통측"),
        ("legal form", "(주)누리가 상장했다.", "누리", "주"),
        ("edition", "제3회 솔빛음악제가 열렸다.", "제3회 솔빛음악제", "솔빛음악제"),
        ("a year is no edition", "{DT:2020년} {OG:누리전자}가 망했다.", "누리전자", "2020년 누리전자"),
        ("address", "{LC:강원도 고성군}에 눈이 왔다.", "강원도", "고성군"),
        ("model number", "{OG:누리폰} 7이 나왔다.", "누리폰 7", "7"),
        ("a word that Kiwi breaks", "어제 늘푸른재단이 문을 열었다.", "늘푸른재단", "재단"),
        ("a role is no part of a name", "{PS:농부 한재민}이 왔다.", "한재민", "농부 한재민"),
        ("words in Latin letters", "책 제목은 Silent Harbor였다.", "Silent Harbor", "Harbor"),
    ],
)
def test_rule_takes_one_phrase_and_leaves_another(analyse, rule, text, taken, left):
    found = phrases(analyse(text))
    assert taken in found
    assert left not in found


@pytest.mark.parametrize(
    ("text", "phrase", "expected"),
    [
        ("그녀가 웃었다.", "그녀", {"kind": "pronoun", "gender": "female", "person": 3, "role": "subject"}),
        (
            "저희는 몰랐습니다.",
            "저희",
            {"person": 1, "number": "plural", "honorific": "humble", "role": "topic"},
        ),
        ("학생들에게 책을 줬다.", "학생들", {"number": "plural", "head": "학생", "role": "dative"}),
        ("장인님이 오셨다.", "장인님", {"gender": "male", "honorific": "honorific", "animacy": "human"}),
        ("강아지를 안았다.", "강아지", {"animacy": "animal", "role": "object"}),
        ("이번 축제는 길다.", "이번 축제", {"kind": "determiner", "key": "축제", "semantic_class": "event"}),
        ("그 곳은 멀다.", "그 곳", {"kind": "pronoun", "animacy": "place"}),
        ("김 전 장관이 왔다.", "김 전 장관", {"name": "김", "title": "장관", "surname": "김", "type": "PS"}),
        ("A씨가 달아났다.", "A씨", {"surname": "A", "animacy": "human"}),
        ("산림청(청장 모한별)이 밝혔다.", "모한별", {"title": "청장", "type": "PS", "bracketed": True}),
        ("미래산림진흥공단이 밝혔다.", "미래산림진흥공단", {"kind": "name", "type": "OG"}),
        ("지역축제가 늘었다.", "지역축제", {"kind": "nominal"}),
        ("{LC:프랑스}의 은행이 샀다.", "은행", {"location": "프랑스", "modifier": "genitive"}),
        ("그는 “내가 했다”고 말했다.", "내", {"quotation": 0, "key": "나"}),
        ("돌쇠는 웃었다. 형이 돌쇠를 불렀다.", "돌쇠", {"animacy": "human", "role": "object"}),
    ],
)
def test_attributes(analyse, text, phrase, expected):
    candidate = phrases(analyse(text))[phrase]
    assert {field: getattr(candidate, field) for field in expected} == expected


def test_a_short_form_proves_a_name_that_kiwi_misreads(analyse):
    assert phrases(analyse("이로운 장관이 왔다. 이 장관은 웃었다."))["이로운 장관"].name == "이로운"
    assert "이로운 장관" not in phrases(analyse("국민에게 이로운 장관이 필요하다."))


def test_extent_holds_the_modifiers_that_the_span_leaves_out(analyse):
    document = analyse("어제 털이 하얀 고양이가 잠들었다.")
    cat = phrases(document)["고양이"]
    assert document.surface(cat.extent, cat.last).endswith("털이 하얀 고양이")
    assert cat.modifier == "clause"


def test_given_spans_are_the_candidates(analyse):
    text = "안경을 쓴 할머니가 그를 불렀다."
    document = analyse(text, given=[(11, 12), (0, 9), (0, 9)])
    assert [document.span(c.first, c.last) for c in document.candidates] == [(0, 9), (11, 12)]
    assert [(c.kind, c.gender) for c in document.candidates] == [("nominal", "female"), ("pronoun", None)]


def test_any_span_makes_a_candidate_with_known_values(analyse):
    document = analyse(
        "㈜누리(대표 김하늘, 이하 ‘회사’)는 “우리는 3월 5일 「별」을 낸다”고 했다ㅋㅋ 가수다\n("
    )
    size = len(document.morphemes)
    for first in range(size):
        for last in range(first, min(first + 6, size)):
            candidate = make_candidate(document, first, last)
            assert (candidate.first, candidate.last) == (first, last)
            assert first <= candidate.head_first <= last
            assert candidate.kind in KINDS and candidate.role in ROLES
            assert candidate.modifier in MODIFIERS and candidate.semantic_class in CLASSES


def test_detecting_again_changes_nothing(analyse):
    document = analyse("{LC:경기도 광주} 물류 센터에서 김 대표가 이번 행사를 열었다.")
    before = document.candidates
    detect_mentions(document)
    assert document.candidates == before == sorted(before, key=lambda c: (c.first, -c.last))
