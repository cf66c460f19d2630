import random
import sys

import pytest

from korcoref_core.entity_building import build_entities
from korcoref_core.errors import UsageError
from korcoref_core.mentions import detect_mentions
from korcoref_core.sieves import DEFAULT_SIEVES, PRECISE_SIEVES, SIEVES, apply_sieves, check_sieves

# Each sieve, alone: a text, the one pair that it links there, and a text in which it links nothing.
CASES = {
    "defined_term": (
        "한울개발공사(이하 ‘공사’)가 나섰다.", ("공사", "한울개발공사"),
        "한울개발공사(사장 민태호)가 나섰다. 공사는 길었다.",
    ),
    "bracket_alias": (
        "세계습지보전협회(WWCO)가 나섰다.", ("WWCO", "세계습지보전협회"),
        "세계습지보전협회(회장 모한별)가 나섰다.",
    ),
    "exact_name": (
        "{PS:한재민} 장관이 왔다. {PS:한재민}은 웃었다.", ("한재민", "한재민 장관"),
        "김 교수가 왔다. 김 판사도 왔다.",
    ),
    "surname_title": (
        "김재호 교수와 김수빈 판사가 왔다. 김 교수가 웃었다.", ("김 교수", "김재호 교수"),
        "김재호 교수가 왔다. 김 판사가 웃었다. 박 교수도 웃었다.",
    ),
    "partial_name": (
        "{PS:루카스 할베르그}가 왔다. {PS:할베르그}는 웃었다.", ("할베르그", "루카스 할베르그"),
        "{PS:루카스 할베르그}가 왔다. {PS:안나 할베르그}는 웃었다.",
    ),
    "place_name": (
        "{LC:충청북도}에 눈이 왔다. {LC:충북}은 춥다.", ("충북", "충청북도"),
        "{LC:강원도 고성}에 눈이 왔다. {LC:경남 고성군}은 맑다.",
    ),
    "acronym": (
        "한국산림기술진흥원이 나섰다. 산기원은 돈을 댄다.", ("산기원", "한국산림기술진흥원"),
        "{OG:가람대학교}가 나섰다. {LC:가람}은 멀다.",
    ),
    "short_form": (
        "새봄복지재단이 나섰다. 재단은 돈을 댄다.", ("재단", "새봄복지재단"),
        "새봄복지재단이 나섰다. 다른 재단은 쉰다.",
    ),
    "side": (
        "{OG:새봄유통} 측은 부인했다.", ("새봄유통", "새봄유통 측"),
        "{OG:새봄유통} 노조 측근은 부인했다.",
    ),
    "original_spelling": (
        "{PS:루카스 할베르그}(Lucas Hallberg)가 왔다. Lucas Hallberg는 컸다.",
        ("Lucas Hallberg", "루카스 할베르그"),
        "{PS:루카스 할베르그}({LC:스웨덴})가 왔다.",
    ),
    "exact_string": (
        "등대지기가 왔다. 등대지기는 늙었다.", ("등대지기", "등대지기"),
        "문제가 생겼다. 문제를 풀었다.",
    ),
    "copula": (
        "{PS:한재민}은 유명한 화가이다.", ("화가", "한재민"),
        "{PS:한재민}은 화가인 친구를 만났다.",
    ),
    "role_appositive": (
        "후임인 {PS:권다인}이 왔다.", ("권다인", "후임"),
        "후임과 {PS:권다인}이 왔다.",
    ),
    "strict_head_a": (
        "북쪽 해안 방파제가 무너졌다. 해안 방파제를 고쳤다.", ("해안 방파제", "북쪽 해안 방파제"),
        "방파제가 무너졌다. 새로 쌓은 방파제를 보았다.",
    ),
    "strict_head_b": (
        "북쪽 해안 방파제가 무너졌다. 낡은 해안 방파제를 고쳤다.", ("해안 방파제", "북쪽 해안 방파제"),
        "방파제가 무너졌다. 해안 방파제를 고쳤다.",
    ),
    "strict_head_c": (
        "방파제가 무너졌다. 해안 방파제를 고쳤다.", ("해안 방파제", "방파제"),
        "방파제가 무너졌다. 낡은 방파제를 고쳤다.",
    ),
    "proper_head": (
        "{OG:가람 블루 웨일스}가 이겼다. {OG:블루 웨일스}는 강하다.", ("블루 웨일스", "가람 블루 웨일스"),
        "{OG:가람 웨일스}가 이겼다. {OG:누리 웨일스}는 졌다.",
    ),
    "relaxed_head": (
        "{OG:누리온 모터스}가 샀다. {OG:누리온}는 크다.", ("누리온", "누리온 모터스"),
        "{OG:누리온 모터스}가 샀다. {LC:누리온}는 멀다.",
    ),
    "determiner_head": (
        "별빛풍등축제가 열린다. 이번 축제는 길다.", ("이번 축제", "별빛풍등축제"),
        "별빛풍등축제가 열린다. 이번 협약은 길다.",
    ),
    "determiner_class": (
        "새론바이오가 상장했다. 이 회사는 작다.", ("이 회사", "새론바이오"),
        "{PS:진태호} 대표가 웃었다. 이 회사는 작다.",
    ),
    "reported_speaker": (
        "{PS:마태호}는 “내가 졌다”고 말했다.", ("내", "마태호"),
        "{PS:마태호}는 “네가 졌다”고 말했다.",
    ),
    "distant_reflexive": (
        "{PS:하지수}는 글을 지웠다. 자기 잘못이었다.", ("자기", "하지수"),
        "비가 그쳤다. 자기 잘못이었다.",
    ),
    "speaker": (
        "{PS:마태호} 감독은 “제 탓입니다”라고 말했다.", ("제", "마태호 감독"),
        "{PS:마태호} 감독은 “우리가 졌다”고 말했다. 나는 슬펐다.",
    ),
    "personal_pronoun": (
        "{PS:차민호}가 {OG:붉은곰구단}에 왔다. 그는 웃었다.", ("그", "차민호"),
        "아버지가 왔다. 그녀는 웃었다.",
    ),
    "reflexive": (
        "{PS:표영수}가 왔다. {PS:하지수}는 자신의 글을 지웠다.", ("자신", "하지수"),
        "{PS:하지수}는 우승할 자신이 있다.",
    ),
    "demonstrative": (
        "{LC:은빛수목원}에 갔다. 그곳은 넓다.", ("그곳", "은빛수목원"),
        "{OG:누리전자}가 값을 올렸다. 이는 환율 탓이다. 이에 반발이 컸다.",
    ),
    "pronoun_string": (
        "그들이 왔다. 그들은 웃었다.", ("그들", "그들"),
        "그가 왔다. 그녀는 웃었다.",
    ),
    "interrogative": (
        "범인은 누구인가?", ("누구", "범인"),
        "범인은 어디에 갔을까?",
    ),
}  # fmt: skip


def linked(document):
    texts = [document.surface(candidate.first, candidate.last) for candidate in document.candidates]
    return [(texts[link.anaphor], texts[link.antecedent], link.by) for link in document.links]


def groups(document):
    return [
        [mention.text for mention in entity.mentions] for entity in document.entities if entity.n_mentions > 1
    ]


@pytest.mark.parametrize("sieve", SIEVES)
def test_sieve_takes(resolve, sieve):
    text, pair, _ = CASES[sieve]
    assert linked(resolve(text, (sieve,))) == [(*pair, sieve)]


@pytest.mark.parametrize("sieve", SIEVES)
def test_sieve_leaves(resolve, sieve):
    assert linked(resolve(CASES[sieve][2], (sieve,))) == []


@pytest.mark.parametrize(
    ("kind", "text", "short"),
    [
        ("nouns left out", "{OG:누리온자동차}가 샀다. {OG:누리온차}는 크다.", "누리온차"),
        ("first syllables", "{OG:한국풍력공사}가 샀다. {OG:한풍}은 크다.", "한풍"),
        ("nouns and syllables", "{OG:가람자동차판매}가 샀다. {OG:가람자판}은 크다.", "가람자판"),
        ("surname and title", "{PS:한재민} 대통령이 샀다. 한 대통령은 웃었다.", "한 대통령"),
        ("initials", "Open Harbor Project가 끝났다. OHP는 길었다.", "OHP"),
    ],
)
def test_five_kinds_of_acronym(resolve, kind, text, short):
    assert [group[1:] for group in groups(resolve(text))] == [[short]]


def test_a_clan_is_not_its_member(resolve):
    text = "{PS:김재호}가 왔다. 김씨 차량이 섰다. 김씨 가문은 크다."
    assert groups(resolve(text)) == [["김재호", "김씨"]]


def test_an_army_is_not_its_country(resolve):
    assert groups(resolve("{LC:프랑스}는 컸다. {OG:프랑스군}은 졌다.")) == []


def test_turns_of_a_dialogue_alternate(resolve):
    text = '{PS:민수}가 물었다.\n"나는 간다. 너는?"\n"나는 남을래."\n"내가 미안하다."'
    assert groups(resolve(text)) == [["민수", "나", "내"], ["너", "나"]]


def test_an_unknown_sieve_is_a_usage_error():
    check_sieves(None)
    with pytest.raises(UsageError, match="'exact'.*exact_name"):
        check_sieves(("exact",))
    assert PRECISE_SIEVES <= set(DEFAULT_SIEVES) < set(SIEVES)


PIECES = [
    "김", "장관", "한재민", "씨", "그", "이", "이번", "회사", "는", "가", "의", "와", "이하", "나", "자신",
    "말했다", "서울", "측", *"()“”‘’「」,.\n3년㈜A·",
]  # fmt: skip


def test_random_texts_resolve_the_same_way_twice(resolve):
    generator = random.Random(0)
    for _ in range(300):
        text = "".join(
            generator.choice(PIECES) + generator.choice(["", " "]) for _ in range(generator.randrange(25))
        )
        document = resolve(text, SIEVES, "all")
        links, entities = document.links, document.entities
        detect_mentions(document)
        apply_sieves(document, SIEVES)
        build_entities(document, "all")
        assert (document.links, document.entities) == (links, entities)
        assert all(link.anaphor > link.antecedent for link in links)
        mentions = [mention for entity in entities for mention in entity.mentions]
        assert len({(mention.start, mention.end) for mention in mentions}) == len(document.candidates)
        assert all(mention.text == text[mention.start : mention.end] != "" for mention in mentions)


def calls_to_resolve(document):
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1

    sys.setprofile(count)
    try:
        detect_mentions(document)
        apply_sieves(document, SIEVES)
        build_entities(document, "all")
    finally:
        sys.setprofile(None)
    return calls


@pytest.mark.parametrize(
    "piece", ["서울 ", "김 장관과 ", "그는 “나는 이 회사가 좋다”고 했다. ", "누리재단(이하 재단) ", "(“"]
)
def test_work_grows_linearly(analyse, piece):
    assert calls_to_resolve(analyse(piece * 600)) < 2.3 * calls_to_resolve(analyse(piece * 300))
