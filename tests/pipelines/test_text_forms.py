"""Each messy form of a text gives the entities of the clean one, with offsets into the text as given."""

import textwrap
import unicodedata

import pytest

from korcoref_core.cleaning import clean
from korcoref_pipelines import Resolver

TEXT = (
    "삼성전자는 지난 3일 대전에 새 연구소를 열었다. "
    "김민수 사장은 “연구소가 지역에 힘이 되기를 바란다”며 웃었다. "
    "그는 삼성전자가 KT와 함께 일한다고 밝혔다. KT는 대전에 통신망을 깐다. 김 사장은 서울로 돌아갔다."
)


def in_each_sentence(prefix, separator):
    return separator.join(prefix + sentence for sentence in TEXT.replace(". ", ".\n").split("\n"))


FORMS = {
    "nfd": unicodedata.normalize("NFD", TEXT),
    "bom": "\ufeff" + TEXT,
    "zero width": "\u200b".join(TEXT),
    "no-break spaces": TEXT.replace(" ", "\xa0"),
    "wide spaces": TEXT.replace(" ", "\u3000 "),
    "full-width letters": TEXT.replace("KT", "ＫＴ").replace("3", "３"),
    "crlf": in_each_sentence("", "\r\n"),
    "blank lines": "\n\n" + in_each_sentence("", "\n\n\n") + "\n",
    "nul": TEXT.replace("는 ", "는\0 ").replace("삼성", "삼\0성"),
    "lone surrogate": TEXT.replace(". ", ".\ud83d "),
    "emoji": "😀 " + TEXT.replace(". ", ". 👍🏽👨‍👩‍👧 "),
    "beyond the bmp": TEXT.replace("새 연구소", "새 연구소(𠀀硏究所)"),
    "straight quotes": TEXT.replace("“", '"').replace("”", '"'),
    "unmatched quote": TEXT.replace("”", ""),
    "square bullets": in_each_sentence("□ ", "\n"),
    "letter bullets": in_each_sentence(" ㅇ ", "\n"),
    "glued letter bullets": in_each_sentence("ㅇ", "\n"),
    "glued circles": in_each_sentence("○", "\n"),
    "triangles": in_each_sentence("△", "\n"),
    "headline": "오늘 나온 새 소식\n" + TEXT,
    "tags": "<div>" + in_each_sentence("<p>", "</p>").replace("삼성전자", '<a href="/x?a=1">삼성전자</a>'),
    "entities": TEXT.replace("“", "&ldquo;").replace("”", "&#8221;").replace(" ", "&nbsp;"),
    **{f"wrapped at {width}": textwrap.fill(TEXT, width) for width in (18, 25, 40, 72)},
}


@pytest.fixture(scope="module")
def resolver():
    return Resolver(kb="none")


def chains(document):
    for entity in document.entities:
        for mention in entity.mentions:
            assert document.text[mention.start : mention.end] == mention.text
    return [
        (entity.name, entity.type, [" ".join(clean(m.text).text.split()) for m in entity.mentions])
        for entity in document.entities
    ]


def test_the_clean_text_is_resolved(resolver):
    assert ("김민수", "PS", ["김민수 사장", "그", "김 사장"]) in chains(resolver(TEXT))


@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_the_same_entities(resolver, form):
    assert chains(resolver(FORMS[form])) == chains(resolver(TEXT))


def test_an_entity_without_a_proper_name_is_named_from_the_clean_text(resolver):
    text = "늙은 어부가 바다로 나갔다. 그는 그물을 던졌다."
    assert chains(resolver(unicodedata.normalize("NFD", text))) == chains(resolver(text)) != []


@pytest.mark.parametrize("text", ["", " \n\u200b", "<p></p>", "...", "😀", "\ud800"])
def test_a_text_without_words_has_no_entities(resolver, text):
    assert resolver(text).entities == []


@pytest.mark.parametrize("text", ["She met him in Paris. He left.", "東京は日本の首都です。", "Привет, мир!"])
def test_other_languages_pass_through(resolver, text):
    assert all(form in text for _, _, forms in chains(resolver(text)) for form in forms)


def test_one_word_repeated_40_000_times(resolver):
    document = resolver("서울 " * 40_000)
    assert document.n_words == 40_000
    assert all(document.text[m.start : m.end] == m.text for e in document.entities for m in e.mentions)
