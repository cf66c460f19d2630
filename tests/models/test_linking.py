from dataclasses import replace
from random import Random

import numpy as np
import pytest
import torch

from korcoref_core.document import Document
from korcoref_core.errors import UsageError
from korcoref_core.knowledge.pages import Page
from korcoref_models.linking import knowledge_base
from korcoref_models.linking.building import build_knowledge_base
from korcoref_models.linking.candidates import find_candidates
from korcoref_models.linking.given_spans import analyse
from korcoref_models.linking.knowledge_base import KnowledgeBase
from korcoref_models.linking.linker import Linker
from korcoref_models.linking.network import LinkerNetwork
from korcoref_models.linking.queries import span_query
from korcoref_models.resolver import Resolver

COMPANIES = [
    Page("c1", "한빛전자", "반도체를 만드는 회사", aliases=("한빛", "HBE")),
    Page("c2", "㈜누리바이오", ""),
    Page("c3", "다솜 (건설)", "다솜은 아파트를 짓는 건설 회사이다."),
    Page("c4", "다솜 (식품)", "다솜은 라면과 과자를 만드는 식품 회사이다."),
    Page("c5", "다솜", "다솜은 다음을 가리킨다."),
]


@pytest.fixture(scope="module")
def shipped():
    return Linker.load()


@pytest.fixture(scope="module")
def companies(shipped):
    return replace(shipped, kb=build_knowledge_base(COMPANIES))


def given(text, *names):
    document = Document(text, given_spans=[(text.index(n), text.index(n) + len(n)) for n in names])
    analyse([document], None, "cpu")
    return document


def linked(linker, text):
    document = Resolver(kb="none")(text)
    linker([document])
    return {entity.kb_title for entity in document.entities} - {None}


@pytest.mark.parametrize(
    "text, title",
    [
        ("환경부는 내년부터 일회용 컵을 줄이겠다고 밝혔다.", "대한민국 환경부"),
        ("한전은 다음 달 전기 요금을 동결한다고 밝혔다.", "한국전력공사"),
        ("공정위는 담합한 업체들에 과징금을 물렸다.", "대한민국 공정거래위원회"),
        ("미국 국방부는 훈련 일정을 공개했다.", "미국 국방부"),
        ("축구 국가대표 손흥민이 결승골을 넣었다.", "손흥민"),
    ],
)
def test_news_names_reach_their_pages(shipped, text, title):
    assert title in linked(shipped, text)


@pytest.mark.parametrize(
    "text, allowed",
    [
        ("회사원 손흥민(41) 씨는 어제 지갑을 잃어버렸다.", set()),
        ("꽃집을 하는 김연아 씨는 월세가 올라 걱정이다.", set()),
        ("박지성 대리는 보고서를 쓰느라 야근을 했다.", set()),
        ("도르미테크의 표한슬 대표가 새 공장을 열었다.", set()),
        ("케냐 환경부는 새 규칙을 내놓았다.", {"케냐"}),
    ],
)
def test_strangers_stay_unlinked(shipped, text, allowed):
    assert linked(shipped, text) <= allowed


def test_the_shipped_knowledge_base_is_large_and_holds_no_disambiguation_page(shipped):
    titles = [shipped.kb.id_and_title(page)[1] for page in range(len(shipped.kb))]
    assert len(titles) >= 100_000 and shipped.kb.description(0) is None
    assert not [title for title in titles if title.endswith("(동음이의)")]


@pytest.mark.parametrize(
    "text, name, kb_id",
    [
        ("한빛은 올해 채용을 늘린다.", "한빛", "c1"),
        ("어제 hbe 주가가 올랐다.", "hbe", "c1"),
        ("누리 바이오가 상장했다.", "누리 바이오", "c2"),
        ("다솜은 새 아파트 단지의 건설 공사를 시작했다.", "다솜", "c3"),
        ("다솜은 라면과 과자 값을 올렸다.", "다솜", "c4"),
        ("삼성전자가 실적을 발표했다.", "삼성전자", None),
    ],
)
def test_a_short_list_without_popularity_links(companies, text, name, kb_id):
    assert companies.link_given_spans([given(text, name)])[0][0].kb_id == kb_id


def test_entities_are_linked_to_a_short_list(companies):
    assert linked(companies, "한빛전자는 주주총회를 열었다. 이 회사는 배당을 늘렸다.") == {"한빛전자"}


def test_any_span_gets_the_same_answer_in_any_batch(shipped):
    random = Random(0)
    words = [
        "서울",
        "중구",
        "애플은",
        "김민수가",
        "1998년",
        "파리",
        "\u200b",
        "갔다.",
        "\n",
        "(",
        "A",
        "😀",
        "  ",
    ]
    documents = []
    for _ in range(60):
        text = " ".join(random.choices(words, k=random.choice([1, 2, 8, 150]))) + " "
        starts = random.choices(range(len(text)), k=random.randrange(12))
        documents.append(Document(text, given_spans=[(s, min(s + 2, len(text))) for s in starts]))
    analyse(documents, None, "cpu")
    together = [link for links in shipped.link_given_spans(documents) for link in links]
    alone = [link for document in documents for link in shipped.link_given_spans([document])[0]]
    assert any(link.kb_id for link in together)
    assert [link.kb_id for link in together] == [link.kb_id for link in alone]
    assert [link.score for link in together] == pytest.approx([link.score for link in alone], abs=2e-4)


@pytest.mark.parametrize("paper_model", [1, 2, 3, 4])
def test_only_the_graph_models_read_other_mentions(companies, paper_model):
    torch.manual_seed(0)
    network = LinkerNetwork(
        replace(companies.network.settings, features=False, paper_model=paper_model)
    ).eval()
    document = given("다솜은 한빛전자와 손을 잡았다.", "다솜", "한빛전자")
    queries = [span_query(document, span) for span in document.given_spans]
    both, one = (
        network(companies.reader(companies.kb, asked, find_candidates(companies.kb, asked)))[0][:2].exp()
        for asked in (queries, queries[:1])
    )
    assert both.sum().item() == pytest.approx(1)
    assert torch.allclose(both, one, atol=1e-6) == (paper_model < 3)


@pytest.mark.parametrize("remote", [False, True])
def test_a_knowledge_base_reads_back(companies, tmp_path, remote):
    folder = f"memory://{tmp_path.name}/kb" if remote else str(tmp_path)
    companies.kb.save(folder)
    kb = KnowledgeBase.open(folder)
    stored = {kb.id_and_title(page): kb.description(page) for page in range(len(kb))}
    assert stored == {(page.id, page.title): page.description for page in COMPANIES[:4]}
    assert np.array_equal(kb.terms, companies.kb.terms)


def test_a_compact_knowledge_base_keeps_the_most_useful_pages():
    kb = build_knowledge_base(
        [Page("1", "솔", "풀이다.", 10), Page("2", "별", "천체이다.", 9000)], max_pages=1
    )
    assert (len(kb), kb.id_and_title(0), kb.description(0)) == (1, ("2", "별"), None)


def test_what_is_not_a_knowledge_base_of_this_release_is_refused(companies, tmp_path, monkeypatch):
    with pytest.raises(UsageError, match="not a knowledge base"):
        KnowledgeBase.open(str(tmp_path))
    (tmp_path / knowledge_base.FILE_NAME).write_bytes(b"cut short")
    with pytest.raises(UsageError, match="not a knowledge base"):
        KnowledgeBase.open(str(tmp_path))
    with monkeypatch.context() as patch:
        patch.setattr(knowledge_base, "FORMAT_VERSION", 99)
        companies.kb.save(str(tmp_path))
    with pytest.raises(UsageError, match="newer korcoref"):
        KnowledgeBase.open(str(tmp_path))
