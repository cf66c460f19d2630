import bz2
import gzip
import json
import unicodedata
from xml.sax.saxutils import escape

import pytest

from korcoref_core.errors import InputError
from korcoref_core.knowledge.names import NameKind, name_code, name_key, page_names, short_names
from korcoref_core.knowledge.pages import Page
from korcoref_core.knowledge.popularity import count_mentions
from korcoref_core.knowledge.sources import collect_pages
from korcoref_core.knowledge.terms import page_terms, term_of


def wiki_page(page_id, title, text, redirect=None, namespace=0):
    target = f'<redirect title="{redirect}"/>' if redirect else ""
    revision = f"<revision><id>900</id><text>{escape(text)}</text></revision>"
    return f"<page><title>{title}</title><ns>{namespace}</ns><id>{page_id}</id>{target}{revision}</page>"


ARTICLE = """{{회사 정보
|이름 = 가람전력
|설립 = [[1961년]]이다.
}}
[[파일:사옥.jpg|섬네일|사옥은 [[강]] 옆에 있다.]]
'''가람전력'''은 [[전기|전력]]을 파는 회사이다.<ref>연감에 실렸다.</ref> 본사는 강가에 있다.
== 역사 ==
오래되었다."""
DUMP = "".join(
    [
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo/>',
        wiki_page(1, "가람전력", ARTICLE),
        wiki_page(2, "가전", "#넘겨주기 [[가람전력]]", redirect="가람전력"),
        wiki_page(3, "박가람", "#넘겨주기 [[가람전력#역사]]", redirect="가람전력"),
        wiki_page(4, "가람", "'''가람'''은 여러 곳의 이름이다.\n* [[가람전력|첫째]]\n{{동음이의}}"),
        wiki_page(5, "틀:회사 정보", "틀이다.", namespace=10),
        wiki_page(6, "가람댐", "'''가람댐'''은 [[가전|가람파워]]가 세운 댐이다."),
        "</mediawiki>",
    ]
).encode()


@pytest.mark.parametrize("name, pack", [("wiki.xml", bytes), ("wiki.xml-p1p9.bz2", bz2.compress)])
def test_a_dump_gives_first_sentences_redirects_and_link_texts(tmp_path, name, pack):
    (tmp_path / name).write_bytes(pack(DUMP))
    company, signpost, dam = collect_pages([str(tmp_path / name)])
    assert (company.id, company.description) == ("1", "가람전력은 전력을 파는 회사이다.")
    assert (company.aliases, company.link_texts) == (("가전",), ("가람파워",))
    assert company.length > dam.length > 0
    assert signpost.is_disambiguation and not company.is_disambiguation


@pytest.mark.parametrize(
    "name, pack", [("a.xml", bytes), ("a.xml.bz2", bz2.compress), ("a.xml.gz", gzip.compress)]
)
def test_a_truncated_dump_is_an_error(tmp_path, name, pack):
    (tmp_path / name).write_bytes(pack(DUMP)[:-30])
    with pytest.raises(InputError, match=f"{name}: the dump is truncated"):
        collect_pages([str(tmp_path / name)])


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"id": "1"}, "duplicate id '1'"),
        ({"id": None}, "record 2: id must"),
        ({"title": " "}, "record 2: title must"),
        ({"description": 3}, "record 2: description must"),
        ({"aliases": "가"}, "record 2: aliases must"),
        ({"length": -1}, "record 2: length must"),
        ({"title": "\ud800"}, "record 2: .*surrogate"),
    ],
)
def test_a_bad_page_is_named_with_its_cause(tmp_path, change, cause):
    good = {"id": 1, "title": "가", "description": ""}
    (tmp_path / "p.jsonl").write_text(f"{json.dumps(good)}\n{json.dumps({**good, 'id': 2, **change})}\n")
    with pytest.raises(InputError, match=f"p.jsonl.*{cause}"):
        collect_pages([str(tmp_path / "p.jsonl")])


@pytest.mark.parametrize(
    "title, description, name, kind",
    [
        ("누리 (가수)", "", "누리", NameKind.UNQUALIFIED),
        ("누리 (가수)", "", "누리 (가수)", NameKind.TITLE),
        ("대한민국 우주부", "", "우주부", NameKind.NATIONAL),
        ("중화인민공화국 우주부", "", "중국 우주부", NameKind.STATED),
        ("한국전력공사", "", "한전", NameKind.ALIAS),
        ("바다위원회", "바다위원회(海委員會, 약칭: 바다위, KSC)는 기관이다.", "바다위", NameKind.STATED),
        ("바다위원회", "바다위원회(海委員會, 약칭: 바다위, KSC)는 기관이다.", "KSC", NameKind.STATED),
        ("솔국", "솔 공화국(), 약칭 솔국 또는 소리아는 섬나라이다.", "소리아", NameKind.STATED),
        ("지난 조사", "보건본부는 조사를 했다.", "보건본부", None),
        ("가람시", "", "가람", NameKind.STEM),
        ("가람대학교", "", "가람대", NameKind.STEM),
        ("안나 베르크", "", "베르크", NameKind.TAIL),
    ],
)
def test_names_of_a_page(title, description, name, kind):
    kinds = [found for text, found in page_names(Page("1", title, description)) if text == name]
    assert min(kinds, default=None) == kind


@pytest.mark.parametrize(
    "title, description, expected",
    [
        ("솔 (동음이의)", "솔은 말이다.", True),
        ("솔", "솔의 다른 뜻은 다음과 같다.", True),
        ("솔", "솔은 다음 사람을 가리킨다.", True),
        ("솔", "솔은 다음과 같다.", True),
        ("솔상사", "솔상사의 주요 사업은 다음과 같다.", False),
        ("솔툰", "솔툰은 다음 웹툰에 실린 만화이다.", False),
    ],
)
def test_disambiguation_pages_are_told_from_others(title, description, expected):
    assert Page("1", title, description).is_disambiguation is expected


def test_spellings_of_a_name_share_a_key():
    spellings = [
        "가람 Tech",
        "㈜가람tech",
        "주식회사 가람ＴＥＣＨ",
        unicodedata.normalize("NFD", "‘가람·Tech’"),
    ]
    assert {name_key(name) for name in spellings} == {"가람tech"}
    assert name_key("C++") != name_key("C")


def test_stored_hashes_never_change():
    assert (name_code("가람"), term_of("가람", "NNG")) == (5288327231834294, 16462468)


def test_no_short_name_leads_to_two_pages():
    names = [name for names in short_names().values() for name in names]
    assert len(names) == len(set(names))


def test_terms_start_with_the_bracket_the_last_noun_and_the_years():
    terms, qualifying = page_terms(
        Page("1", "나무 (가수)", "나무(1990년 ~ )는 부산광역시 출신의 작곡가이다.")
    )
    assert qualifying == 1
    assert terms[:3] == [term_of("가수", "NNG"), term_of("작곡가", "NNG"), 1990]
    assert term_of("부산", "NNP") in terms and term_of("나무", "NNG") not in terms


def test_mentions_are_counted_in_the_descriptions_of_other_pages():
    pages = [
        Page("1", "솔 공화국", "솔 공화국은 나라이다."),
        Page("2", "솔항", "솔항은 솔 공화국의 항구이다."),
    ]
    assert count_mentions(pages) == {"솔 공화국": 1}
