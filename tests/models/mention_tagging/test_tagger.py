import numpy as np
import pytest

from korcoref_core.document import Document
from korcoref_models.mention_tagging.features import TaggerFeatures
from korcoref_models.mention_tagging.tagger import MentionTagger
from korcoref_models.resolver import Resolver

TEXTS = [
    "윤하람은 1987년에 부산에서 태어났다. 그는 독일에서 공부했다.",
    "",
    "아, 참 빨리도 간다!",
    "한빛전자(이하 ‘회사’)는 새 공장을 지었다.\n이 공장은 대전에 있다",
    " \n",
]


@pytest.fixture(scope="module")
def tagger():
    return MentionTagger.load()


def test_the_shipped_tagger_finds_plain_mentions(tagger, analyse):
    [document] = analyse(TEXTS[0])
    [spans] = tagger.tag([document])
    assert [document.surface(*span) for span in spans] == ["윤하람", "1987년", "부산", "그", "독일"]


def test_a_batch_gives_what_its_documents_give_alone(tagger, analyse):
    documents = analyse(*TEXTS)
    alone = [tagger.features([document]).rows for document in documents]
    assert np.array_equal(tagger.features(documents).rows, np.concatenate(alone))
    assert tagger.tag(documents) == [tagger.tag([document])[0] for document in documents]


def test_running_again_changes_nothing(tagger, analyse):
    documents = analyse(*TEXTS)
    tagger(documents)
    first = [list(document.candidates) for document in documents]
    tagger(documents)
    assert [document.candidates for document in documents] == first


def test_a_value_that_training_never_saw_is_unknown(analyse):
    features, documents = TaggerFeatures({"kind": []}), analyse("부산에 갔다.", "그가 왔다.")
    features(documents[:1], learn=True)
    ids = [features([document]).rows[0, -1] for document in documents]
    assert (features.values, ids) == ({"kind": ["name"]}, [1, 0])


def test_resolving_with_neural_mentions():
    entity = Resolver(mentions="neural", resolver="rules", kb="none")(TEXTS[0]).entities[0]
    assert [mention.text for mention in entity.mentions] == ["윤하람", "그"]


def test_given_spans_are_left_alone():
    resolver = Resolver(mentions="neural", resolver="rules", kb="none", singletons="all")
    [document] = resolver.pipe([Document(TEXTS[0], given_spans=[(12, 14)])])
    assert [mention.text for entity in document.entities for mention in entity.mentions] == ["부산"]
