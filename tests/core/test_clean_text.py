import random

import pytest

from korcoref_core.clean_text import CleanText


@pytest.mark.parametrize("seed", range(20))
def test_letters_map_back_through_rounds_of_edits(seed):
    rng = random.Random(seed)
    text = "".join(rng.choice("가나다 ") for _ in range(40))
    edited = CleanText(text)
    for _ in range(3):
        places = sorted(rng.sample(range(len(edited.text)), 8))
        edited = edited.edited((i, i + 1, "") if edited.text[i] == " " else (i, i, " ") for i in places)
    assert edited.text.replace(" ", "") == text.replace(" ", "")
    for i, letter in enumerate(edited.text):
        if letter != " ":
            start, end = edited.original_span(i, i + 1)
            assert text[start:end] == letter
            assert edited.clean_span(start, end) == (i, i + 1)


def test_a_replacement_covers_all_that_it_replaced():
    edited = CleanText("A&amp;B").edited([(1, 6, "&")])
    assert (edited.text, edited.original_span(1, 2), edited.original_span(0, 3)) == ("A&B", (1, 6), (0, 7))
