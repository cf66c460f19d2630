import json

import numpy as np
import pytest
import torch

from korcoref_core.cleaning import clean
from korcoref_core.document import Document
from korcoref_core.morphology import add_morphemes
from korcoref_models.analysis.analyzer import Analyzer, encode
from korcoref_models.analysis.batch import Batch
from korcoref_models.analysis.gazetteer import CLASSES, SpanHasher, code_points
from korcoref_models.training.gazetteer import build_gazetteer

TEXTS = [
    "김하늘 교수는 어제 부산에서 새 책을 소개했다. 청중이 많았다.",
    "",
    "네.",
    "작은 배 한 척이 안개가 짙게 낀 항구를 천천히 빠져나가는 모습을 우리는 오래도록 바라보았다.",
]


@pytest.fixture(scope="module")
def analyze():
    analyzer = Analyzer.load()

    def analysed(texts):
        documents = [Document(text, clean=clean(text)) for text in texts]
        for document in documents:
            add_morphemes(document)
        analyzer(documents)
        return documents

    return analysed


def test_names_and_tree_of_a_plain_sentence(analyze):
    (document,) = analyze(TEXTS[:1])
    names = [(document.surface(first, last), kind) for first, last, kind in document.named_entities]
    assert names == [("김하늘", "PS"), ("어제", "DT"), ("부산", "LC")]
    assert document.words.heads == [1, 6, 6, 6, 5, 6, -1, 8, -1]
    assert (document.words.labels[1], document.words.labels[5]) == ("NP_SBJ", "NP_OBJ")


def test_a_document_does_not_depend_on_its_batch(analyze):
    for together, text in zip(analyze(TEXTS), TEXTS):
        (alone,) = analyze([text])
        assert (together.words, together.named_entities) == (alone.words, alone.named_entities)
        assert torch.allclose(together.scratch["encoded"].words, alone.scratch["encoded"].words, atol=1e-3)


def test_trees_are_head_final_and_projective_even_on_nonsense(analyze):
    random = np.random.default_rng(0)
    stock = " ".join(TEXTS).split()
    for document in analyze([" ".join(random.choice(stock, size)) for size in range(1, 40, 3)]):
        heads, sentences = document.words.heads, document.words.sentences
        assert [w + 1 for w, head in enumerate(heads) if head < 0] == document.sentence_bounds[1:]
        for word, head in enumerate(heads):
            if head >= 0:
                assert head > word and sentences[head] == sentences[word]
                assert all(heads[inner] <= head for inner in range(word + 1, head))


def test_the_gazetteer_finds_titles_whatever_their_spaces():
    pages = [
        {"title": "푸른 섬 (영화)", "description": "푸른 섬은 2001년에 나온 영화이다.", "length": 9000},
        {"title": "한 바다", "description": "한 바다(1970년 1월 2일 ~ )는 탐험가이다."},
    ]
    hashes = SpanHasher(code_points("저 푸른섬 한 바다"))(np.array([2, 6, 8, 0]), np.array([5, 10, 10, 5]))
    codes = build_gazetteer(pages).codes(hashes).tolist()
    assert [CLASSES[(code - 1) // 2] if code else None for code in codes] == [
        "work",
        "person",
        "surname",
        None,
    ]


def test_analyze_prints_a_line_for_each_line(tmp_path, capsys):
    from korcoref_pipelines.cli import main

    path = tmp_path / "lines.txt"
    path.write_text("\r\n".join(TEXTS), encoding="utf-8-sig")
    assert main(["analyze", str(path), "--sentence-per-line"]) == 0
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [line["text"] for line in lines] == TEXTS
    for line in lines:
        assert [line["text"][word["start"] : word["end"]] for word in line["words"]] == line["text"].split()
        assert sum(word["head"] == 0 for word in line["words"]) == bool(line["text"])
    assert main(["analyze", str(path), "--format", "conllu"]) == 0
    assert "2\t많았다.\t많+었+다+.\t_\tVA+EP+EF+SF\t_\t0\tVP\t_\t_\n\n" in capsys.readouterr().out


def test_inference_gives_the_states_that_training_sees(analyze):
    documents, analyzer = analyze(TEXTS), Analyzer.load()
    sentences = analyzer.featurizer(documents)
    batch = Batch.of(sentences, np.arange(len(sentences)), torch.device("cpu"))
    trained, inferred = analyzer.encoder(batch), encode(analyzer.encoder, sentences)
    assert torch.allclose(trained.morphemes[batch.mask], inferred.morphemes, atol=1e-3)
    assert torch.allclose(trained.words[batch.word_mask], inferred.words, atol=1e-3)
