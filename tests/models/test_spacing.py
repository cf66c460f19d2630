import random
import unicodedata

import numpy as np
import pytest

from korcoref_core.cleaning import clean
from korcoref_core.document import Document
from korcoref_models.spacing.characters import WINDOW, Characters, Windows
from korcoref_models.spacing.spacer import Spacer
from korcoref_models.training.spacing_corpus import most_alike, read_sentences, without

PROSE = "정부는 어제 새로운 정책을 발표했다. 시민들은 그 소식을 듣고 크게 기뻐했다. 그는 웃었다."


@pytest.fixture(scope="module")
def on():
    return Spacer.load(mode="on")


@pytest.fixture(scope="module")
def auto():
    return Spacer.load(mode="auto")


def bare(text):
    return text.replace(" ", "")


@pytest.mark.parametrize(
    "damaged",
    [bare(PROSE), "정부는어제 새로운정책을 발표했다. 시민들은그소식을 듣고크게기뻐했다. 그는웃었다.", PROSE],
)
def test_missing_spaces_are_restored(on, auto, damaged):
    assert on.respace([damaged]) == auto.respace([damaged]) == [PROSE]


def test_a_short_sentence_without_spaces_is_repaired_by_default(auto):
    assert auto.respace(["나는학교에간다."]) == ["나는 학교에 간다."]


def test_a_stray_space_goes_only_when_asked(on, auto):
    text = "정부는 어제 새로운 정책 을 발표했다."
    assert on.respace([text]) == ["정부는 어제 새로운 정책을 발표했다."]
    assert auto.respace([text]) == [text]


def test_the_writers_choice_stands_where_both_are_right(on):
    texts = ["그는 지하철 요금을 올리자고 했다.", "그는 지하철요금을 올리자고 했다."]
    assert on.respace(texts) == texts


@pytest.mark.parametrize(
    "text",
    [
        "한국해양수산개발원은 올해 보고서를 냈다.",
        "한국해양수산개발원",
        "국립아시아문화전당\n한국보건사회연구원\n정보통신정책연구원\n대한무역투자진흥공사\n" * 3,
        "과학기술정보통신부와 중소벤처기업진흥공단이 협약을 맺었다.",
        "Thequickbrownfoxjumpsoverthelazydog" * 9,
        "",
    ],
)
def test_clean_text_never_reaches_the_tagger(auto, text):
    assert Spacer(auto.gate, None, "auto").edits([text, PROSE]) == [[], []]


def test_off_changes_nothing():
    assert Spacer.load(mode="off").respace([bare(PROSE)]) == [bare(PROSE)]


def test_offsets_point_into_the_users_text(auto):
    text = "\u200b" + bare(PROSE)
    document = Document(text, clean=clean(text))
    auto([document])
    start = document.clean.text.index(" 시민들은 ") + 1
    assert text[slice(*document.clean.original_span(start, start + 3))] == "시민들"


def test_decomposed_text_is_spaced_and_stays_decomposed(on):
    decomposed = unicodedata.normalize("NFD", PROSE)
    assert on.respace([bare(decomposed)]) == [decomposed]


def test_nothing_but_spaces_changes_and_neighbours_do_not_matter(on, auto):
    chooser = random.Random(0)
    pieces = [
        *PROSE.split(),
        " ",
        "  ",
        "\n",
        "\r\n",
        "\t",
        "\u200b",
        "\xa0",
        "😀",
        "\ud800",
        "ab",
        "3",
        "한",
    ]
    texts = ["".join(chooser.choices(pieces, k=chooser.randrange(25))) for _ in range(60)]
    for spacer in (on, auto):
        together = spacer.respace(texts)
        assert list(map(bare, together)) == list(map(bare, texts))
        assert together == [spacer.respace([text])[0] for text in texts]


def test_a_long_line_is_spaced_across_its_windows(auto):
    sentence = "우리는 아침에 밥을 먹고 학교에 가서 "
    assert auto.respace([bare(sentence) * 100]) == [(sentence * 100).strip()]


def test_windows_are_bounded_and_decide_each_character_once():
    characters = Characters.of(["가" * length for length in (0, 1, WINDOW, WINDOW + 1, 100_000)])
    windows = Windows.over(*characters.lines())
    assert (windows.ends - windows.starts).max() <= WINDOW
    assert (windows.ends - windows.starts).sum() < 1.4 * len(characters.codes)
    decided = np.concatenate(list(map(np.arange, windows.decided_starts, windows.decided_ends)))
    assert decided.tolist() == np.flatnonzero(characters.codes == ord("가")).tolist()


def test_held_out_sentences_are_dropped_whatever_their_spaces():
    assert without(["비가 온다.", "눈이 온다."], ["비가온다."]) == ["눈이 온다."]


def test_the_pool_gives_its_most_typical_sentences():
    pool = ["탄소 화합물 분자식", "방이 정말 좋았어요", "행렬 고윳값 분해법"]
    assert most_alike(pool, ["방이 깨끗해서 정말 좋았어요"] * 9, 12) == ["방이 정말 좋았어요"]


def test_the_floors_on_klue(on, shared_data):
    sentences = read_sentences(str(shared_data / "syntax" / "klue-dp-dev.tsv"))
    gold = Characters.of(sentences).spaced

    def accuracy(texts):
        wrong = (Characters.of(on.respace(texts)).spaced != gold).sum()
        return 1 - wrong / sum(map(len, map(bare, sentences)))

    assert accuracy(list(map(bare, sentences))) >= 0.965
    assert accuracy(sentences) >= 0.995


def test_an_emoji_keeps_its_variation_selector(on):
    assert on.respace(["정말좋아요❤️다음에또올게요"])[0].startswith("정말 좋아요")
    assert "❤️ 다음에" in on.respace(["정말좋아요❤️다음에또올게요"])[0]
