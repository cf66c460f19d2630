import pytest

from korcoref_core.labelled import LabelledDocument
from korcoref_models.training.labelled import Example
from korcoref_models.training.mentions.corpus import allowed_tags, gold_spans
from korcoref_models.training.mentions.scoring import span_score


def labelled(text, *mentions):
    return LabelledDocument("", text, [[(text.index(m), text.index(m) + len(m))] for m in mentions])


def tags_of(allowed):
    return ["".join(name for name, may in zip("OBI", row) if may) for row in allowed]


def test_gold_spans_are_outermost_and_end_with_their_noun():
    text = "은하(銀河)의 별과 “달”, 먼 바다(海)의 섬 ."
    key = labelled(text, "은하(銀河)", "별", "“달”,", "먼 바다(海)의 섬", "바다(", ".")
    assert [text[start:end] for start, end in gold_spans(key)] == ["은하", "별", "달", "먼 바다(海)의 섬"]


@pytest.mark.parametrize(("only_characters", "map_tags"), [(False, ["O", "O"]), (True, ["OB", "OBI"])])
def test_other_phrases_are_unknown_where_only_characters_are_labelled(only_characters, map_tags, analyse):
    key = labelled("그 소년이 보물 지도를 폈다.", "그 소년")
    allowed = allowed_tags(Example(*analyse(key.text), key), only_characters)
    assert tags_of(allowed) == ["B", "I", "O", *map_tags, "O", "O", "O", "O", "O"]


def test_a_mention_across_two_sentences_begins_in_each(analyse):
    key = labelled("사과\n바구니", "사과\n바구니")
    assert tags_of(allowed_tags(Example(*analyse(key.text), key), False)) == ["B", "B"]


def test_only_exact_outermost_spans_score(analyse):
    key = labelled("그 소년이 보물 지도를 폈다.", "그 소년", "보물 지도", "보물")
    score = span_score([Example(*analyse(key.text), key)], [[(0, 1), (1, 1), (3, 3), (4, 4)]])
    assert score == pytest.approx({"precision": 1 / 3, "recall": 1 / 2, "f1": 0.4})
