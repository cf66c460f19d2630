import pytest

from korcoref_core.chunk_corpus import read_chunk_corpus
from korcoref_core.cleaning import clean
from korcoref_core.document import Document
from korcoref_core.morphology import add_morphemes
from korcoref_models.chunking.chunker import Chunker
from korcoref_models.training.chunks import chunk_scores


@pytest.fixture(scope="module")
def chunker():
    return Chunker.load()


def test_chunks_tile_each_document(chunker):
    texts = ["비가 온다. 시립 도서관에서 책을 읽고 있다.", "", "!!! 😀 abc"]
    documents = [Document(text, clean=clean(text)) for text in texts]
    for document in documents:
        add_morphemes(document)
    found = chunker.chunk(documents)
    for document, chunks in zip(documents, found, strict=True):
        covered = [at for first, last, _ in chunks for at in range(first, last + 1)]
        assert covered == list(range(len(document.morphemes)))
    shown = {(documents[0].surface(first, last), tag) for first, last, tag in found[0]}
    assert shown >= {("시립 도서관", "NX"), ("에서", "JKX"), ("읽", "PX"), ("고 있", "PUX"), ("다", "EFX")}


def test_no_documents(chunker):
    assert chunker.chunk([]) == []


def test_the_floor_on_the_authors_corpus(chunker, shared_data):
    corpus = read_chunk_corpus(str(shared_data / "eval-only" / "chunks-dev.conllc.xz"))
    assert chunk_scores(chunker, corpus)["f1"] >= 0.9
