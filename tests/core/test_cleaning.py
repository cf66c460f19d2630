import random
import textwrap
import unicodedata

import pytest

from korcoref_core.cleaning import clean
from korcoref_core.decoration import remove_decoration
from korcoref_core.document import Document

PROSE = (
    "한빛전자는 지난 3일 새 공장을 대전에 짓겠다고 밝혔다. 김서우 대표는 “올해 안에 첫 삽을 뜨겠다. "
    "지역 인재도 뽑겠다”고 말했다. 이 회사의 공장은 모두 네 곳이 된다."
)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (unicodedata.normalize("NFD", "한글 café"), "한글 café"),
        ("\ufeff한\u200b빛\x00은\ud83d\xad\ufffd", "한빛은"),
        ("가\xa0나\u3000다 \t 라", "가 나 다 라"),
        ("ＫＢ금융（１２）", "KB금융(12)"),
        ("\uf9e1씨", "李씨"),
        ("왔다.\r\n갔다.\r또\u2028끝", "왔다.\n갔다.\n또\n끝"),
        ('<P class="a>b">한<b>빛</b>은<br/>끝', "\n\n한빛은\n\n끝"),
        ("가<script>if (a<b) x()</script><!-- 주석 -->나", "가나"),
        ("A&amp;B&nbsp;&#54620;&#xBE5B; &amp;quot;&lt;b&gt;", 'A&B 한빛 "'),
    ],
)
def test_forms_are_made_plain(given, expected):
    assert clean(given).text == expected


@pytest.mark.parametrize(
    "text",
    [
        "㈜한빛 ① 10㎡ ㅇ ㅋㅋ 😀 𠀀 漢字",
        "영화 <Parasite>와 <I Love You>, <붙임> 3 < 5, R&D; a&b=c",
        "한빛전자, 대전에 새 공장 짓는다\n한빛전자는 3일 공장을 짓겠다고 밝혔다.",
        "한빛전자 3분기 매출 증가\n한빛전자는 매출이 늘었다고 밝혔다.",
        "새 공장을 짓는 한빛전자\n" + PROSE,
        "□ 한빛전자는 새 공장을 짓기로 하고,\nㅇ 대전시는 땅을 내주기로 했다.\n- 착공은 3월이다.",
        "비가 왔다.\n그는 우산을 폈다\n길은 비어 있었다.",
        "그는 문을 열고 천천히 돌아보며,\n“누구요?”\n하고 물었다.",
        "구분\n 서울\n 부산\n 대구\n 인천\n 광주",
        "한빛전자 새 공장 착공\n대전시 일자리 대책 발표\n누리은행 금리 인하 결정",
    ],
)
def test_meaningful_text_is_left_alone(text):
    assert clean(text).text == text


@pytest.mark.parametrize("width", [16, 20, 25, 30, 40, 60])
@pytest.mark.parametrize("line_break", ["\n", "\r\n", " \n"])
def test_wrapped_lines_are_rejoined_below_their_headline(width, line_break):
    wrapped = line_break.join(textwrap.wrap(PROSE, width))
    assert clean("공장 신설\n" + wrapped).text == "공장 신설\n" + PROSE


def test_lines_cut_inside_words_are_rejoined():
    by_column = "\n".join(PROSE[at : at + 20] for at in range(0, len(PROSE), 20))
    assert clean(by_column).text == PROSE
    assert clean("그 일을 맡은 한빛전자\n는 말이 없었다.").text == "그 일을 맡은 한빛전자는 말이 없었다."


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("□ 가다.\n ㅇ나다.\n○다", "가다.\n나다.\n다"),
        ("😀 좋다👍🏽👨‍👩‍👧 서울 ❤️ 부산", "좋다 서울 부산"),
        ('"가자"며 "좋다" 했다. 27"', '“가자”며 “좋다” 했다. 27"'),
        ("○○시는 △가 △나\nㅇㅋ", "○○시는 △가 △나\nㅇㅋ"),
    ],
)
def test_bullets_and_emoji_are_removed_but_not_withheld_names(given, expected):
    document = Document(given, clean=clean(given))
    remove_decoration(document)
    assert document.clean.text == expected


def test_every_character_maps_back_to_what_it_came_from():
    generator = random.Random(0)
    noise = ["\u200b", "<b>", "&nbsp;", "\r\n", "  ", "Ａ", "😀", "\x00", "은 ", "다.", "\n"]
    for _ in range(300):
        name = generator.choice(["한빛", unicodedata.normalize("NFD", "한빛"), "한\u200d빛", "&#54620;빛"])
        before, after = ("".join(generator.choices(noise, k=8)) for _ in range(2))
        cleaned = clean(before + name + after)
        start = cleaned.text.index("한빛")
        span = len(before), len(before + name)
        assert cleaned.original_span(start, start + 2) == span
        assert cleaned.clean_span(*span) == (start, start + 2)
