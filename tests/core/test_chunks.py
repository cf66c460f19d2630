import random

import pytest

from korcoref_core.chunk_corpus import read_chunk_corpus
from korcoref_core.chunk_grammar import derive_chunks
from korcoref_core.chunk_trees import Arcs, Constituent, constituents, over_constituents, over_words
from korcoref_core.chunks import Chunk, TaggedSentence
from korcoref_core.errors import InputError


def sentence_of(analysis):
    rows = [
        (*morpheme.split("/"), index == 0)
        for word in analysis.split()
        for index, morpheme in enumerate(word.split("+"))
    ]
    return TaggedSentence(*map(list, zip(*rows)))


def chained(sentence):
    return [*range(1, sum(sentence.opens_word)), -1]


def shown(analysis, heads=None):
    sentence = sentence_of(analysis)
    chunks = derive_chunks(sentence, heads or chained(sentence))
    return " ".join(f"{''.join(sentence.forms[first : last + 1])}/{tag}" for first, last, tag in chunks)


@pytest.mark.parametrize(
    ("analysis", "chunks"),
    [
        ("읽/VV+을/ETM 수/NNB 있/VA+었/EP+다/EF+./SF", "읽/PX 을수있/PUX 었/EPX 다/EFX ./SYX"),
        ("물가/NNG+에/JKB 대하/VV+는/ETM", "물가/NX 에대하는/JMX"),
        ("시립/NNG 도서관/NNG+이/VCP+고/EC", "시립도서관이/CX 고/ECX"),
        ("어제/NNG 발표/NNG+하/XSV+는/ETM", "어제/NX 발표하/PX 는/ETX"),
        ("두/MM 권/NNB+에서/JKB+도/JX 새/MM 책/NNG+은/JX", "두권/NX 에서도/JKX 새/MX 책/NX 은/JUX"),
        ("아/IC 철수/NNP+야/JKV 빨리/MAG", "아/IX 철수/NX 야/JVX 빨리/AX"),
        ("연합/NNG+(/SSO+UN/SL+)/SSC+과/JC", "연합(UN)/NX 과/JCX"),
    ],
)
def test_the_grammar(analysis, chunks):
    assert shown(analysis) == chunks


def test_the_tree_decides_which_nouns_join():
    analysis = "오늘/NNG 시청/NNG 광장/NNG 열리/VV"
    assert shown(analysis, [3, 2, 3, -1]) == "오늘/NX 시청광장/NX 열리/PX"


def test_any_tags_give_chunks_and_constituents_that_tile_the_sentence():
    chooser = random.Random(0)
    tags = ["NNG", "NNB", "VV", "VX", "VCP", "EC", "ETM", "JX", "JKB", "SSO", "SSC", "XSV", "MM", "Z_CODA"]
    for _ in range(300):
        length = chooser.randint(1, 12)
        sentence = TaggedSentence(
            chooser.choices(["것", "(", "a b", "\n", ""], k=length),
            chooser.choices(tags, k=length),
            [True, *chooser.choices([True, False], k=length - 1)],
        )
        chunks = derive_chunks(sentence, chained(sentence))
        assert [at for first, last, _ in chunks for at in range(first, last + 1)] == list(range(length))
        units = constituents(sentence, chunks)
        words = [word for unit in units for word in range(unit.first, unit.last + 1)]
        assert words == list(range(sum(sentence.opens_word)))
        assert all(unit.first <= unit.core <= unit.last for unit in units)


def test_a_tree_goes_to_constituents_and_back():
    sentence = sentence_of("동네/NNG 아이/NNG+가/JKS '/SSO+연/NNG+'/SSC+을/JKO 날리/VV+고/EC 있/VX+다/EF")
    tree = Arcs([1, 3, 3, 4, -1], ["NP", "NP_SBJ", "NP_OBJ", "VP", "VP"])
    units = constituents(sentence, derive_chunks(sentence, tree.heads))
    assert units == [Constituent(0, 1, 1), Constituent(2, 2, 2), Constituent(3, 4, 3)]
    small = over_constituents(tree, units)
    assert small == Arcs([2, 2, -1], ["NP_SBJ", "NP_OBJ", "VP"])
    assert over_words(small, units, ["NP", "", "", "VP", ""]) == tree


def test_sejong_morphemes_are_read_as_kiwi_writes_them(tmp_path):
    rows = ["꿈 NNG 0 B-NX", "을 JKO 1 B-JMX", "위 XR 0 I-JMX", "하 XSV 0 I-JMX", "ㄴ ETM 1 I-JMX"]
    rows += ["노력 XR 0 B-PX", "하 XSV 0 I-PX", "았 EP 0 B-EPX", "&gt; SS 0 B-SYX"]
    path = tmp_path / "a.conllc"
    path.write_text("# text\n" + "".join(f"1 {row}\n".replace(" ", "\t") for row in rows), encoding="utf-8")
    [(sentence, chunks)] = read_chunk_corpus(str(path))
    assert sentence == sentence_of("꿈/NNG+을/JKO 위하/VV+ᆫ/ETM 노력/NNG+하/XSV+었/EP+>/SSC")
    assert chunks[:3] == [Chunk(0, 0, "NX"), Chunk(1, 3, "JMX"), Chunk(4, 5, "PX")]


def test_a_short_row_is_named(tmp_path):
    (tmp_path / "a.conllc").write_text("# text\n1\tword\n")
    with pytest.raises(InputError, match=r"a\.conllc, line 2"):
        read_chunk_corpus(str(tmp_path / "a.conllc"))
