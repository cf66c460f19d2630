import pytest

from korcoref_core.errors import InputError
from korcoref_core.treebanks import Tree, read_trees


def written(tmp_path, rows):
    path = tmp_path / "trees"
    path.write_text("# a comment\n" + "\n".join(row.replace(" ", "\t") for row in rows), encoding="utf-8")
    return str(path)


def test_klue_trees_are_read_as_they_are(tmp_path):
    (tree,) = read_trees(written(tmp_path, ["1 눈이 _ _ 2 NP_SBJ", "2 온다. _ _ 0 VP"]))
    assert tree == Tree(["눈이", "온다."], [1, -1], ["NP_SBJ", "VP"]) and tree.is_sejong


def test_ud_trees_become_head_final_over_eojeols(tmp_path):
    rows = [
        "1 한별 _ NOUN _ _ 3 nsubj _ _",
        "2 기자가 _ NOUN _ _ 1 flat _ _",
        "3 오고 _ VERB _ _ 0 root _ _",
        "4 있다 _ AUX _ _ 3 aux _ SpaceAfter=No",
        "5 . _ PUNCT _ _ 3 punct _ _",
    ]
    assert read_trees(written(tmp_path, rows)) == [
        Tree(["한별", "기자가", "오고", "있다."], [1, 2, 3, -1], ["flat", "nsubj", "aux", "root"])
    ]


def test_a_broken_sentence_is_named_by_its_line(tmp_path):
    with pytest.raises(InputError, match="line 2"):
        read_trees(written(tmp_path, ["1 눈이 _ _ two NP_SBJ"]))
