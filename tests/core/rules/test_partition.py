import pytest

from korcoref_core.partition import Partition


def indexes(document, *texts):
    surfaces = [document.surface(candidate.first, candidate.last) for candidate in document.candidates]
    found = []
    for text in texts:
        found.append(surfaces.index(text))
        surfaces[found[-1]] = None
    return found


@pytest.mark.parametrize(
    ("constraint", "text", "a", "b", "possible"),
    [
        ("surname", "김 씨가 왔다. 박 씨도 왔다.", "김 씨", "박 씨", False),
        ("surname", "{PS:김하늘}이 왔다. 김 씨가 웃었다.", "김하늘", "김 씨", True),
        ("withheld name", "A씨가 왔다. B씨도 왔다.", "A씨", "B씨", False),
        ("location", "{LC:미국}의 은행이 샀다. {LC:일본}의 은행이 팔았다.", "은행", "은행", False),
        ("location", "{LC:한국}의 은행이 샀다. {LC:대한민국}의 은행이 팔았다.", "은행", "은행", True),
        ("province", "{LC:경기도 광주}는 작다. {LC:광주광역시}는 크다.", "경기도 광주", "광주광역시", False),
        ("number", "제3회 대회는 끝났다. 제4회 대회가 온다.", "제3회 대회", "제4회 대회", False),
        ("number", "제3회 솔빛축제는 컸다. 2020 솔빛축제가 끝났다.", "제3회 솔빛축제", "2020 솔빛축제", True),
        ("plural", "학생이 왔다. 학생들이 왔다.", "학생", "학생들", False),
        ("gender", "그녀가 왔다. 아버지가 웃었다.", "그녀", "아버지", False),
        ("i-within-i", "바다의 노래가 들린다.", "바다", "노래", False),
        ("i-within-i", "바다의 별명이 생겼다.", "바다", "별명", True),
        (
            "two holders",
            "{PS:김재호} 대표가 갔다. {PS:김수빈} 대표가 왔다.",
            "김재호 대표",
            "김수빈 대표",
            False,
        ),
        ("conjuncts", "사과와 배와 포도를 샀다.", "사과", "포도", False),
        ("conjuncts", "사과 또는 능금을 샀다.", "사과", "능금", True),
        (
            "subsidiary",
            "{OG:한울전자}가 샀다. {OG:한울전자서비스}가 팔았다.",
            "한울전자",
            "한울전자서비스",
            False,
        ),
        ("short name", "{OG:한울전자}가 샀다. {OG:한울}이 팔았다.", "한울전자", "한울", True),
        ("animacy", "{OG:한울전자}가 샀다. 그녀가 팔았다.", "한울전자", "그녀", False),
    ],
)
def test_impossible_pairs(analyse, constraint, text, a, b, possible):
    document = analyse(text)
    assert Partition(document).can_merge(*indexes(document, a, b)) == possible


def test_a_short_form_is_no_bridge_between_two_names(analyse):
    document = analyse(
        "{OG:가람 블루스}가 왔다. {OG:블루스}가 왔다. {OG:GRB}가 왔다. {OG:누리 블루스}가 왔다."
    )
    garam, short, initials, nuri = indexes(document, "가람 블루스", "블루스", "GRB", "누리 블루스")
    partition = Partition(document)
    assert partition.can_merge(short, nuri) and partition.can_merge(initials, nuri)
    partition.merge(garam, short)
    partition.merge(garam, initials)
    assert not partition.can_merge(short, nuri)


def test_constraints_last_through_merges(analyse):
    document = analyse("김 씨가 왔다. 그는 웃었다. 박 씨도 왔다. 형과 아우가 왔다. 사내가 울었다.")
    kim, he, park, elder, younger, man = indexes(document, "김 씨", "그", "박 씨", "형", "아우", "사내")
    partition = Partition(document)
    assert partition.can_merge(he, park) and partition.can_merge(man, younger)
    partition.merge(kim, he)
    partition.merge(elder, man)
    assert not partition.can_merge(he, park)
    assert not partition.can_merge(man, younger)
    assert partition.find(kim) == partition.find(he) != partition.find(park)
    assert (partition.size(he), partition.size(park)) == (2, 1)
