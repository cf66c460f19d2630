import random
from itertools import combinations

from korcoref_core.morphology import morpheme_span
from korcoref_models.mention_tagging.merging import merge_with_rules
from korcoref_models.mention_tagging.spans import outermost

PROSE = (
    "부산에 사는 박서준 교수는 낡은 창고의 열쇠(놋쇠)를 찾았다. "
    "그는 「바다의 노래」 악보와 물류센터 지도를 꺼냈다. "
    "이 창고 관리 업무는 2031년 3월 2일부터 서울·대전 지역 주민이 맡는다."
)


def merged(document, *tagged):
    starts = [document.text.index(text) for text in tagged]
    spans = [morpheme_span(document, start, start + len(text)) for start, text in zip(starts, tagged)]
    return [document.surface(c.first, c.last) for c in merge_with_rules(document, spans)]


def test_outermost():
    assert outermost([(1, 2), (0, 3), (0, 1), (3, 5), (6, 6), (6, 6)]) == [(0, 3), (6, 6)]


def test_a_tagged_span_keeps_the_rule_mentions_inside_it(analyse):
    [document] = analyse("창고의 열쇠를 서랍에 넣었다.")
    assert merged(document, "창고의 열쇠") == ["창고의 열쇠", "창고"]


def test_names_pronouns_and_determiner_phrases_need_no_tag(analyse):
    [document] = analyse("그는 부산에서 이 지도를 서랍에 넣었다.")
    assert merged(document) == ["그", "부산", "이 지도"]


def test_what_a_precise_sieve_links_needs_no_tag(analyse):
    [document] = analyse("어제 간담회를 열었다. 이번 간담회에서 지도를 나눠 주었다.")
    assert merged(document) == ["간담회", "이번 간담회"]


def test_the_tagger_changes_no_name(analyse):
    [document] = analyse("어제 부산과 광주에 갔다.")
    assert merged(document, "부산과 광주") == ["부산", "광주"]


def test_a_span_that_cuts_a_noun_or_brackets_gives_way_to_the_rules(analyse):
    [document] = analyse("물류센터에서 열쇠(놋쇠)를 찾았다.")
    assert merged(document, "물류", "열쇠(놋쇠") == ["물류센터", "열쇠", "놋쇠"]


def test_any_tags_give_sorted_candidates_with_their_own_heads(analyse):
    [document] = analyse(PROSE)
    size, chance = len(document.morphemes), random.Random(0)
    names = {(c.first, c.last) for c in document.candidates if c.kind == "name"}
    for _ in range(300):
        firsts = chance.sample(range(size), 15)
        spans = outermost((first, min(first + chance.randrange(6), size - 1)) for first in firsts)
        found = [(c.first, c.last) for c in merge_with_rules(document, spans)]
        assert found == sorted(found, key=lambda span: (span[0], -span[1]))
        assert len({last for _, last in found}) == len(found)
        assert names <= set(found)
        assert not any(a < c <= b < d for (a, b), (c, d) in combinations(found, 2))
