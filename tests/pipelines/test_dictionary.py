import json

import pytest

from korcoref_core.dictionary import load_dictionary
from korcoref_core.errors import UsageError
from korcoref_pipelines import Resolver

DICTIONARY = """
ignore = ["박도윤 기자", "ⓒ 누리일보"]
never_merge = [["한국전력공사", "한전"]]

[[names]]
name = "가온누리가게"
type = "OG"
aliases = ["파란 지붕", "GNG"]
kb_id = "shop-7"

[[names]]
name = "탁이든"
type = "PS"

[[names]]
name = "서울"
kb_id = "none"

[[names]]
name = "삼성"
type = "OG"
"""


@pytest.fixture(scope="module")
def resolve(tmp_path_factory):
    path = tmp_path_factory.mktemp("dictionary") / "names.toml"
    path.write_text("\ufeff" + DICTIONARY, encoding="utf-8")
    resolver = Resolver(dictionary=str(path))
    return lambda text: {entity.name: entity for entity in resolver(text).entities}


def forms(entity):
    return [mention.text for mention in entity.mentions]


def test_aliases_make_one_entity_with_the_given_name_type_and_id(resolve):
    shop = resolve("파란지붕이 문을 열었다. 가온누리가게는 빵을 판다. 손님들은 ＧＮＧ를 좋아한다.")[
        "가온누리가게"
    ]
    assert forms(shop) == ["파란지붕", "가온누리가게", "ＧＮＧ"]
    assert (shop.type, shop.kb_id, shop.mentions[1].linked_by) == ("OG", "shop-7", "dictionary")


def test_a_name_that_looks_like_grammar_is_found_and_takes_pronouns(resolve):
    person = resolve("탁이든은 어제 왔다. 그는 웃었다. 모두 탁이든 대표를 반겼다.")["탁이든"]
    assert (person.type, forms(person)) == ("PS", ["탁이든", "그", "탁이든 대표"])


def test_a_name_is_not_found_inside_a_longer_word(resolve):
    assert list(resolve("삼성전자는 새 공장을 지었다.")) == ["삼성전자"]


def test_no_link_can_be_forced(resolve):
    assert resolve("서울은 대한민국의 수도다.")["서울"].kb_id is None


def test_names_never_to_merge(resolve):
    text = "한국전력공사는 요금을 올렸다. 한전은 적자를 냈다. 한국전력공사는 사과했다."
    assert forms(Resolver()(text).entities[0]) == ["한국전력공사", "한전", "한국전력공사"]
    entities = resolve(text)
    assert (forms(entities["한국전력공사"]), forms(entities["한전"])) == (["한국전력공사"] * 2, ["한전"])


def test_ignored_strings_hold_no_mentions_and_move_no_offsets(resolve):
    text = "박도윤  기자\n이순신은 장군이다. 그는 이겼다.\nⓒ 누리일보"
    entities = resolve(text)
    assert list(entities) == ["이순신"]
    assert entities["이순신"].mentions[0].start == text.index("이순신")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ([], "must be a table"),
        ({"name": []}, "unknown key 'name'"),
        ({"names": [{"type": "PS"}]}, "the name in entry 1"),
        ({"names": [{"name": "가온", "type": "person"}]}, "must be one of PS"),
        ({"names": [{"name": "가온", "aliases": "누리"}]}, "must be a list"),
        ({"names": [{"name": "가온"}, {"name": "누리", "aliases": ["가 온"]}]}, "belongs to both"),
        (
            {"names": [{"name": "가온", "aliases": ["누리"]}], "never_merge": [["가온", "누리"]]},
            "none an alias",
        ),
        ({"ignore": [" "]}, "not empty"),
    ],
)
def test_a_mistake_is_named(tmp_path, content, message):
    (tmp_path / "names.json").write_text(json.dumps(content))
    with pytest.raises(UsageError, match="names.json.*" + message):
        load_dictionary(str(tmp_path / "names.json"))
