import unicodedata

import pytest

from korcoref_core.candidate import Link
from korcoref_core.entity_building import build_entities

TEXT = "{PS:한재민} 장관은 {DT:3월 5일} {LC:강릉}에서 기자를 만났다. 한 장관은 웃었다. 그는 곧 떠났다."


def test_an_entity_has_its_name_title_and_attributes(resolve):
    person, place = resolve(TEXT).entities
    assert (person.entity_id, person.name, person.title, person.type) == (0, "한재민", "장관", "PS")
    assert (person.number, person.person, person.animacy, person.full_name) == ("singular", 3, "human", True)
    assert [mention.linked_by for mention in person.mentions] == [None, "surname_title", "personal_pronoun"]
    assert [mention.sentence for mention in person.mentions] == [0, 1, 2]
    assert (place.entity_id, place.name, place.animacy) == (1, "강릉", "place")
    assert person.salience == 1 > place.salience > 0


@pytest.mark.parametrize(
    ("singletons", "names"),
    [("none", ["한재민"]), ("named", ["한재민", "강릉"]), ("all", ["한재민", "3월 5일", "강릉", "기자"])],
)
def test_singletons(resolve, singletons, names):
    assert [entity.name for entity in resolve(TEXT, singletons=singletons).entities] == names


@pytest.mark.parametrize(
    "text", ["김 씨가 왔다. 김 씨는 웃었다.", "A사가 샀다. A사는 크다.", "김 장관이 왔다."]
)
def test_a_partial_name_is_not_full(resolve, text):
    assert [entity.full_name for entity in resolve(text).entities] == [False]


def test_offsets_are_those_of_the_users_text(resolve):
    text = "\u200b\u200b누리\u200b재단이 나섰다. 재단은 돈을 댄다."
    (entity,) = resolve(text).entities
    assert entity.name == "누리재단"
    assert [text[mention.start : mention.end] for mention in entity.mentions] == ["누리\u200b재단", "재단"]


def test_a_description_names_its_entity_in_clean_text(resolve):
    (entity,) = resolve(unicodedata.normalize("NFD", "등대\u200b지기가 왔다. 등대지기는 늙었다.")).entities
    assert entity.name == "등대지기"


def test_links_from_any_resolver_are_followed(analyse):
    document = analyse("등대가 보였다. 건물은 낡았다. 탑이 섰다.")
    document.links = [Link(2, 0, "model", 0.9), Link(2, 1, "model", 0.6)]
    build_entities(document, "none")
    (entity,) = document.entities
    assert [(mention.text, mention.score) for mention in entity.mentions] == [
        ("등대", None),
        ("건물", 0.6),
        ("탑", 0.9),
    ]


def test_an_empty_text_has_no_entities(resolve):
    assert resolve("", singletons="all").entities == []
