import random
from dataclasses import replace

import numpy as np
import pytest

from korcoref_core.candidate import Link
from korcoref_core.document import Document
from korcoref_core.sieves import PRECISE_SIEVES
from korcoref_models.analysis.gazetteer import load_gazetteer
from korcoref_models.coreference.clustering import Choice, Ranking, cluster
from korcoref_models.coreference.corrections import Correction
from korcoref_models.coreference.mention_table import mention_table
from korcoref_models.coreference.network import ScorerSettings
from korcoref_models.coreference.pairs import choose_antecedents
from korcoref_models.resolver import Resolver
from korcoref_models.settings import Settings
from korcoref_models.stages import run_stages, stages_before
from korcoref_models.training.coreference.calibration import best_power

NEURAL = ["pair", "hybrid", "ranker"]
RANKER = ScorerSettings("ranker", 0, threshold=0.4)
SENTENCES = [
    "강도윤은 부산에서 태어난 건축가이다.",
    "그는 솔빛문화재단(이하 ‘재단’)의 도서관을 지었다.",
    "재단은 강도윤에게 감사패를 주었다.",
    "“나는 바다가 좋아요.” 하고 늙은 어머니가 말했다.",
    "어머니는 그녀의 고향인 통영으로 돌아갔다.",
    "누리전자 노조는 누리전자와 협상했다.",
    "이 회사는 2019년 3월 2일에 세워졌다.",
    "비가 온다.",
]


def random_texts(count, seed=0):
    shuffler = random.Random(seed)
    return [" ".join(shuffler.choices(SENTENCES, k=shuffler.randint(0, 12))) for _ in range(count)]


def guided(text):
    settings, document = Settings(resolver="ranker"), Document(text)
    run_stages(stages_before("mention_pairs", settings), settings, [document])
    return document


def index_of(document, text, occurrence=0):
    found = [i for i, c in enumerate(document.candidates) if document.surface(c.first, c.last) == text]
    return found[occurrence]


def chains(document):
    return [[(m.start, m.end) for m in entity.mentions] for entity in document.entities]


@pytest.mark.parametrize("resolver", NEURAL)
def test_a_repeated_name_and_its_pronoun(resolver):
    text = "강도윤은 대한민국의 건축가이다. 그는 1971년에 태어났다. 강도윤은 도서관을 설계했다."
    entity = Resolver(resolver=resolver, kb="none")(text).entities[0]
    assert [mention.text for mention in entity.mentions] == ["강도윤", "그", "강도윤"]


@pytest.mark.parametrize("resolver", NEURAL)
def test_entities_are_a_partition_of_true_spans_with_scores(resolver):
    for document in Resolver(resolver=resolver, kb="none").pipe(random_texts(30)):
        assert document.failure is None
        spans = [span for chain in chains(document) for span in chain]
        assert len(spans) == len(set(spans))
        for first, *others in (entity.mentions for entity in document.entities):
            assert first.linked_by is None
            assert all(m.linked_by in {resolver, *PRECISE_SIEVES} and 0 < m.score <= 1 for m in others)
            for m in (first, *others):
                assert m.text == document.text[m.start : m.end] and m.start <= m.head_start < m.end


def test_a_document_gets_the_same_entities_alone_and_in_a_batch():
    texts, resolver = random_texts(12, seed=1), Resolver(resolver="ranker", kb="none")
    assert [chains(d) for d in resolver.pipe(texts)] == [chains(resolver(text)) for text in texts]


def test_given_spans_are_neither_dropped_nor_moved():
    text = " ".join(SENTENCES)
    spans = [(text.index(word), text.index(word) + len(word)) for word in ("어머니", "누리전자", "고향")]
    (document,) = Resolver(kb="none", singletons="all").pipe([Document(text, given_spans=spans)])
    assert sorted(span for chain in chains(document) for span in chain) == sorted(spans)


def test_antecedents_are_few_and_reach_a_name_however_far_back():
    documents = [
        guided("한서아는 화가이다."),
        guided(f"한서아가 왔다. {' '.join(SENTENCES * 40)} 한서아가 갔다."),
    ]
    columns = mention_table(documents, load_gazetteer()).columns
    antecedents = choose_antecedents(columns)
    rows, slots = np.nonzero(antecedents >= 0)
    assert antecedents.shape[1] < 50 and (antecedents[rows, slots] < rows).all()
    assert (columns["document"][antecedents[rows, slots]] == columns["document"][rows]).all()
    assert columns["document"].searchsorted(1) in antecedents[-1]


def test_an_impossible_antecedent_gives_way_to_the_next():
    document = guided("아버지는 어머니를 만났다. 그녀는 웃었다.")
    father, mother, she = (index_of(document, text) for text in ("아버지", "어머니", "그녀"))
    ranking = Ranking([Choice(she, [father, mother], [0.55, 0.45])], [])
    assert cluster(document, ranking, RANKER)[1] == [Link(she, mother, "ranker", 0.45)]
    assert cluster(document, ranking, replace(RANKER, threshold=0.5))[1] == []


def test_an_entity_collects_the_probability_of_its_mentions():
    document = guided("강도윤이 왔다. 강도윤은 문태경을 만났다. 그는 웃었다.")
    first, second = (index_of(document, "강도윤", n) for n in (0, 1))
    other, he = index_of(document, "문태경"), index_of(document, "그")
    ranking = Ranking([Choice(he, [other, second, first], [0.4, 0.3, 0.25])], [])
    assert cluster(document, ranking, RANKER)[1][-1] == Link(he, second, "ranker", 0.55)


@pytest.mark.parametrize("gone", range(3))
def test_dropping_a_mention_leaves_the_rest_of_its_entity_joined(gone):
    document = guided("부산은 항구다. 부산 사람이 왔다. 부산에 비가 온다.")
    places = [index_of(document, "부산", n) for n in range(3)]
    dropped = places.pop(gone)
    candidates, links = cluster(document, Ranking([], [Correction(dropped, True, False, 0)]), RANKER)
    assert [(link.antecedent, link.anaphor) for link in links] == [tuple(places)]
    assert (candidates[dropped].kind, document.candidates[dropped].kind) == ("nominal", "name")


@pytest.mark.parametrize(
    ("first", "second"), [("수입품", "수출품"), ("목조 주택", "석조 주택"), ("외국인 학생들", "지방 학생들")]
)
def test_things_that_merely_end_alike_stay_apart(first, second):
    document = guided(f"{first}은 늘었고 {second}은 줄었다.")
    choice = Choice(index_of(document, second), [index_of(document, first)], [0.9])
    assert cluster(document, Ranking([choice], []), RANKER)[1] == []


def test_calibration_recovers_the_power_that_relates_scores_to_truth():
    generator = np.random.default_rng(0)
    scores = generator.uniform(0.3, 1, 20_000)
    assert best_power(zip(scores, generator.random(len(scores)) < scores**2)) == pytest.approx(2, abs=0.1)
    assert best_power([(0.9, False)] * 5) == 1


@pytest.mark.parametrize(("words", "linked"), [("그에 따라", False), ("그에 대해", True), ("그에게", True)])
def test_a_pronoun_that_points_at_a_clause_is_no_person(words, linked):
    document = guided(f"강도윤은 규정을 바꾸었다. {words} 불만이 쏟아졌다.")
    choice = Choice(index_of(document, "그"), [index_of(document, "강도윤")], [0.9])
    assert bool(cluster(document, Ranking([choice], []), RANKER)[1]) == linked
