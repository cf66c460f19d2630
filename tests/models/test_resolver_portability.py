import multiprocessing
import pickle

import pytest

from korcoref_models.resolver import Resolver

TEXTS = [
    "이순신은 조선의 장군이다. 그는 서울에서 태어났다.",
    "유관순은 천안에서 태어났다. 그녀는 학생이었다.",
]


@pytest.fixture(scope="module")
def resolver():
    resolver = Resolver(kb="none")
    resolver(TEXTS[0])  # so that its models are loaded before it is copied
    return resolver


def test_a_used_resolver_pickles_without_its_models_and_so_do_its_results(resolver):
    assert len(pickle.dumps(resolver)) < 2000
    document = pickle.loads(pickle.dumps(resolver))(TEXTS[0])
    assert pickle.loads(pickle.dumps(document)).entities == resolver(TEXTS[0]).entities != []


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_multiprocessing(resolver, method):
    with multiprocessing.get_context(method).Pool(1) as pool:
        documents = pool.map_async(resolver, TEXTS).get(timeout=120)
    assert [d.entities for d in documents] == [resolver(text).entities for text in TEXTS]


def test_hugging_face_map(resolver):
    datasets = pytest.importorskip("datasets")

    def resolve(batch):
        return {"resolved": [document.resolved_text() for document in resolver.pipe(batch["text"])]}

    mapped = datasets.Dataset.from_dict({"text": TEXTS}).map(resolve, batched=True, num_proc=2)
    assert list(mapped["resolved"]) == [
        TEXTS[0].replace("그는", "이순신은"),
        TEXTS[1].replace("그녀는", "유관순은"),
    ]


def test_a_result_draws_itself_in_a_notebook(resolver):
    assert ">그</mark>는" in resolver(TEXTS[0])._repr_html_()
