import pytest

from korcoref_core.clean_text import CleanText
from korcoref_core.space_guards import permitted_edits


def toggled_everywhere(text):
    positions = [at for at in range(1, len(text)) if not text[at].isspace()]
    return CleanText(text).edited(permitted_edits(text, positions)).text


@pytest.mark.parametrize(
    "whole",
    [
        "state-of-the-art",
        "1,234,567.89",
        "12:30",
        "Dr.O'Neil(Jr.)x",
        "https://example.org/wiki/서울_특별시?q=지도&page=2",
        "www.example.org/a,b",
        "kim.min@example.co.kr",
        "👨‍👩‍👧👍🏽🇰🇷",
        "1️⃣2️⃣",
        "大韓民國",
        "ㅋㅋㅋ",
    ],
)
def test_what_is_not_korean_prose_stays_whole(whole):
    assert toggled_everywhere(whole) == whole
    assert whole in toggled_everywhere(f"앞{whole}뒤")


@pytest.mark.parametrize("whole", ["#서울맛집추천", "@홍길동입니다", "홍길동@example.com"])
def test_tags_and_mail_addresses_stay_whole(whole):
    assert whole in toggled_everywhere(f"오늘 {whole} 끝")


def test_brackets_stops_and_combining_marks_cling():
    assert toggled_everywhere("가(나),다\u0301.라") == "가 (나), 다\u0301. 라"


def test_only_one_plain_space_between_syllables_can_go():
    assert toggled_everywhere("가 나\t다  라 A 마\u3000바") == "가나\t다  라 A 마\u3000바"


def test_an_address_is_not_joined_to_the_next_word():
    assert toggled_everywhere("https://example.org/서울 참") == "https://example.org/서울 참"
