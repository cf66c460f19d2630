import random
from itertools import pairwise

import pytest

from korcoref_core import morphology
from korcoref_core.clean_text import CleanText
from korcoref_core.document import Document


def analysed(text, **options):
    document = Document(text, clean=CleanText(text))
    morphology.add_morphemes(document, **options)
    return document


def words(document):
    return [document.text[slice(*document.word_span(word))] for word in range(document.n_words)]


@pytest.mark.parametrize("seed", range(10))
def test_a_line_taken_as_a_sentence_has_its_own_eojeols_as_words(seed):
    rng = random.Random(seed)
    stock = [
        "난",
        "가수다.",
        "됐어요",
        "😀",
        "(주)한빛",
        "3.5%",
        "New",
        "York",
        "“왜?”",
        "漢字",
        "ㅋㅋ",
        "했다.그리고",
    ]
    text = " ".join(rng.choices(stock, k=25))
    document = analysed(text, sentence_per_line=True)
    assert words(document) == text.split()
    assert document.sentence_bounds == [0, 25]


def test_sentences_end_at_stops_and_line_breaks():
    assert analysed("비가 온다. 우산을 샀다\n\n 제목 없음").sentence_starts == [0, 7, 16]


@pytest.mark.parametrize("text", ["사과 " * 3000, "가나.1" * 2000])
def test_endless_lines_are_cut_into_bounded_sentences(text):
    document = analysed(text)
    firsts = [document.words.bounds[word] for word in document.sentence_bounds]
    assert max(b - a for a, b in pairwise(firsts)) <= morphology.MAX_SENTENCE_MORPHEMES + 3
    assert "".join(words(document)) == text.replace(" ", "")


def test_a_span_maps_to_its_morphemes_without_a_fused_particle():
    document = analysed("난 학교에 간다")
    assert morphology.morpheme_span(document, 0, 1) == (0, 0)
    assert document.surface(*morphology.morpheme_span(document, 2, 4)) == "학교"
    assert morphology.morpheme_span(document, 1, 2) is None
