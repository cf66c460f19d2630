import random

import pytest
import torch

from korcoref_core.chunk_trees import Arcs
from korcoref_core.chunks import tagged_sentences
from korcoref_core.cleaning import clean
from korcoref_core.document import Document
from korcoref_core.morphology import add_morphemes
from korcoref_models.stack_pointer.evaluation import attachment_scores
from korcoref_models.stack_pointer.network import Step, oracle
from korcoref_models.stack_pointer.parser import StackPointerParser


@pytest.fixture(scope="module", params=["stack-pointer", "chunk-stack-pointer"])
def parser(request):
    return StackPointerParser.load(None, "cpu", request.param)


def tagged(text):
    document = Document(text, clean=clean(text))
    add_morphemes(document)
    return document


def test_the_oracle_takes_the_nearest_child_first():
    assert oracle([3, 2, 3, -1]) == [
        Step(head=3, sibling=3, grandparent=3, target=2),
        Step(head=2, sibling=2, grandparent=3, target=1),
        Step(head=1, sibling=1, grandparent=2, target=1),
        Step(head=2, sibling=1, grandparent=3, target=2),
        Step(head=3, sibling=2, grandparent=3, target=0),
    ]
    assert oracle([-1]) == []


def test_the_step_writes_document_level_trees(parser):
    documents = [tagged(""), tagged("비가 온다. 동생이 두꺼운 책을 읽고 있다."), tagged("네")]
    parser(documents)
    assert [document.words.heads for document in documents] == [[], [1, -1, 5, 4, 5, 6, -1], [-1]]
    assert documents[1].words.labels[2:] == ["NP_SBJ", "VP_MOD", "NP_OBJ", "VP", "VP"]


def test_even_random_weights_give_head_final_trees(parser):
    torch.manual_seed(0)
    untrained = StackPointerParser(parser.shape, None, "cpu")
    torch.nn.init.normal_(untrained.network.biaffine.weight, std=10)
    chooser = random.Random(0)
    words = ["나는", "학교", "먹고", "있다", "(", "수", "abc", "를", "…"]
    texts = [" ".join(chooser.choices(words, k=chooser.randint(1, 30))) for _ in range(30)]
    sentences = [sentence for text in texts for sentence in tagged_sentences(tagged(text))]
    for sentence, (heads, labels) in zip(sentences, untrained.parse(sentences)):
        assert len(heads) == len(labels) == sum(sentence.opens_word)
        assert heads[-1] == -1
        assert all(word < head < len(heads) for word, head in enumerate(heads[:-1]))


def test_the_thesis_forgives_errors_inside_chunks():
    parser = StackPointerParser.load(None, "cpu", "chunk-stack-pointer")
    [sentence] = tagged_sentences(tagged("동생이 책을 읽고 있다."))
    scores = attachment_scores(parser, [(sentence, Arcs([3, 2, 3, -1], ["NP_SBJ", "NP_AJT", "VP", "VP"]))])
    assert scores["units_micro"] == scores["units_macro"] == [100, 66.67]
    assert scores["eojeols_as_the_thesis_counts"] == [100, 75]
    assert scores["eojeols_converted_back"] == [75, 50]
    assert scores["conversion_ceiling"] == [75, 75]
