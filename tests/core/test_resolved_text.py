import re
import unicodedata

import pytest

from korcoref_core.document import Document
from korcoref_core.entities import Entity, Mention
from korcoref_core.particles import agreeing
from korcoref_core.rendering import to_html, to_terminal
from korcoref_core.resolved_text import resolved_text

KINDS = {"n": "name", "p": "pronoun", "d": "nominal"}


def marked(text, name, score=1.0, **attributes):
    """A document of one entity, whose mentions are written {n:이순신}, {p:그} or {d:이 회사}."""
    plain, mentions = "", []
    for before, kind, form in re.findall(r"([^{]*)(?:\{(.):(.*?)\})?", text):
        plain += before
        if form:
            span = len(plain), len(plain + form)
            link = ("sieve", score) if mentions else (None, None)
            mentions.append(Mention(*span, *span, form, KINDS[kind], 0, *link))
            plain += form
    return Document(plain, entities=[Entity(0, name, mentions, **{"full_name": True, **attributes})])


@pytest.mark.parametrize(
    ("name", "reference", "expected"),
    [
        ("이순신", "{p:그}는", "이순신은"),
        ("유관순", "{p:그녀}가", "유관순이"),
        ("서울", "{p:그곳}으로", "서울로"),
        ("부산", "{p:거기}로부터", "부산으로부터"),
        ("부산", "{p:거기}서", "부산에서"),
        ("대구", "{p:그곳}이", "대구가"),
        ("대구", "{p:그곳}과의", "대구와의"),
        ("이순신", "{p:그}였다", "이순신이었다"),
        ("이순신", "{p:그}다", "이순신이다"),
        ("이순신", "{p:그}에게는", "이순신에게는"),
        ("이순신", "{p:그}(45)를", "이순신(45)을"),
        ("거북선", "{p:그건}", "거북선은"),
        ("거북선", "{p:그걸}로", "거북선으로"),
        ("한빛은행", "{d:이 회사}를", "한빛은행을"),
        ("한국전력공사", "{n:한전}은", "한국전력공사는"),
        ("이순신", unicodedata.normalize("NFD", "{p:그}는"), "이순신은"),
    ],
)
def test_references_become_the_name_with_its_particle(name, reference, expected):
    assert (
        resolved_text(marked(f"{{n:{name}}} 이야기. {reference} 끝", name)) == f"{name} 이야기. {expected} 끝"
    )


@pytest.mark.parametrize(
    "rest",
    [
        "{p:자신}의 배",
        "“{p:그}는 온다”고 했다",
        '"{p:그}는 온다',
        "‘{p:그}가 올까’",
        "그 사람은 {d:장군}이다",
        "{d:장군} {n:이순신}",
        "(이하 {d:장군})",
        "{n:순신} 기념관은",
        "{p:그들}은",
        "{p:나}는",
        "{n:이순신 장군}은",
    ],
)
def test_what_stays_as_written(rest):
    document = marked("{n:이순신}이 왔다. " + rest, "이순신", type="PS")
    assert resolved_text(document) == document.text


def test_a_surname_keeps_its_title():
    document = marked("{n:김서우 장관}이 왔다. {n:김 장관}은 웃었다.", "김서우", type="PS", title="장관")
    assert resolved_text(document).endswith(". 김서우 장관은 웃었다.")
    document = marked("{n:김 장관}이 왔다. {p:그}는 웃었다.", "김", type="PS", title="장관", full_name=False)
    assert resolved_text(document).endswith(". 김 장관은 웃었다.")


def test_weak_links_and_nameless_entities_stay():
    document = marked("{n:이순신}이 왔다. {p:그}는 웃었다.", "이순신", score=0.4)
    assert resolved_text(document) == document.text
    assert "이순신은" in resolved_text(document, min_score=0.3)
    document = marked("{d:어부}가 왔다. {p:그}는 웃었다.", "어부")
    assert resolved_text(document) == document.text


@pytest.mark.parametrize(
    ("noun", "given", "expected"),
    [("LG", "은", "는"), ("IBM", "가", "이"), ("Apple", "으로", "로"), ("Samsung", "를", "을"),
     ("갤럭시3", "로", "으로"), ("갤럭시2", "과", "와"),
     ("《토지》", "을", "를"), ("李舜臣", "는", "는"), ("서울", "까지", "까지")],
)  # fmt: skip
def test_particles_follow_how_a_name_is_read(noun, given, expected):
    assert agreeing(noun, given) == expected


def test_drawing_nests_mentions_and_keeps_text_as_text():
    document = marked("{n:<b>}의 집\x1b {p:그}", '"<b>')
    document.entities.append(Entity(1, "집", [Mention(0, 6, 5, 6, "<b>의 집", "nominal", 0)]))
    assert to_terminal(document.text, document.entities, colour=False).startswith(
        "[[<b>|0]의 집|1]\ufffd [그|0]\n"
    )
    page = to_html(document.text, document.entities)
    assert "<b>" not in page and page.count("<mark") == page.count("</mark>") == 3
    assert to_html(document.text, document.entities, max_characters=4).count("<mark") == 1
