"""`korcoref train spacing`, `chunks` and `stack-pointer` learn a tiny corpus by heart."""

import json

import pytest

from korcoref_models.chunking.chunker import Chunker
from korcoref_models.training.parsed_sentences import read_parsed
from korcoref_pipelines.cli import main

TREES = [
    [
        ("동생이", 4, "NP_SBJ"),
        ("두꺼운", 3, "VP_MOD"),
        ("책을", 4, "NP_OBJ"),
        ("읽고", 5, "VP"),
        ("있다.", 0, "VP"),
    ],
    [("바람이", 2, "NP_SBJ"), ("불면", 4, "VP"), ("꽃이", 4, "NP_SBJ"), ("진다.", 0, "VP")],
]


@pytest.fixture
def treebank(tmp_path):
    blocks = [
        "".join(f"{n}\t{word}\t_\t_\t{head}\t{label}\n" for n, (word, head, label) in enumerate(tree, 1))
        for tree in TREES
    ]
    (tmp_path / "trees.tsv").write_text("\n".join(blocks), encoding="utf-8")
    return str(tmp_path / "trees.tsv")


@pytest.mark.parametrize("architecture", ["crf", "bilstm-crf", "lexicon-bilstm-crf"])
def test_spacing(architecture, tmp_path, capsys):
    subjects, objects = ["형이", "누나가", "선생님이", "아이가"], ["밥을", "사과를", "국수를", "빵을"]
    lines = [f"{subject} {thing} 먹는다." for subject in subjects for thing in objects]
    (tmp_path / "train.txt").write_text("\n".join(lines + [f"또 {line}" for line in lines]), encoding="utf-8")
    (tmp_path / "dev.txt").write_text(lines[5], encoding="utf-8")
    options = ["--architecture", architecture, "--steps", "70", "--hidden", "16", "--layers", "1"]
    files = [str(tmp_path / "train.txt"), "--dev", str(tmp_path / "dev.txt"), "--output", str(tmp_path / "m")]
    assert main(["train", "spacing", *files, *options]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert (scores["accuracy"], scores["B_as_B"], scores["I_as_I"]) == (1, 3, 7)


def test_spacing_needs_korean(tmp_path, capsys):
    (tmp_path / "a.txt").write_text("only English\n")
    assert main(["train", "spacing", str(tmp_path / "a.txt"), "--output", str(tmp_path / "m")]) == 1
    assert "a.txt: no Korean sentences" in capsys.readouterr().err


def test_chunks(treebank, tmp_path):
    assert main(["train", "chunks", treebank, "--epochs", "40", "--output", str(tmp_path / "m")]) == 0
    [chunks] = Chunker.load(str(tmp_path / "m")).chunk_sentences([read_parsed(treebank)[0].sentence])
    assert [chunk.tag for chunk in chunks] == [
        "NX",
        "JKX",
        "PX",
        "ETX",
        "NX",
        "JKX",
        "PX",
        "PUX",
        "EFX",
        "SYX",
    ]


@pytest.mark.parametrize("name", ["stack-pointer", "chunk-stack-pointer"])
def test_stack_pointer(name, treebank, tmp_path):
    from korcoref_models.stack_pointer.parser import StackPointerParser

    options = ["--parser", name, "--steps", "80", "--output", str(tmp_path / "m")]
    assert main(["train", "stack-pointer", treebank, *options]) == 0
    sentences, trees = zip(*read_parsed(treebank))
    assert StackPointerParser.load(str(tmp_path / "m"), "cpu", name).parse(sentences) == list(trees)
