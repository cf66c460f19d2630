import random

import pytest

from korcoref_core.errors import InputError
from korcoref_core.labelled import LabelledDocument, read_labelled, write_corefud, write_labelled


def read(tmp_path, content):
    (tmp_path / "gold").write_text(content, encoding="utf-8")
    return list(read_labelled(tmp_path / "gold"))


def chains(document):
    return [[document.text[start:end] for start, end in cluster] for cluster in document.clusters]


def conll2012(*tokens, name="(story); part 000"):
    lines = (f"story 0 {n} {t.split()[0]} - {t.split()[1]}" if t else "" for n, t in enumerate(tokens))
    return "\n".join([f"#begin document {name}", *lines, "#end document\n"])


def conllu(*rows):
    lines = (row if isinstance(row, str) else "\t".join([*row[:2], *"_______", row[2]]) for row in rows)
    return "\n".join(lines) + "\n"


def test_conll2012_loses_particles_but_not_the_ends_of_names(tmp_path):
    tokens = [
        "작은 (0",
        "고양이가 0)",
        "제주도 (1)",
        "바다를 (2)",
        "보았다. -",
        "",
        "노르웨이 (3)",
        "사람들은 (4)",
    ]
    tokens += ["그곳에서도 (1)", "내 (5)", "친구였다. (6)"]
    first, second = read(tmp_path, conll2012(*tokens) + conll2012("끝 -", name="(story); part 001"))
    assert (first.id, second.id) == ("story", "story_1")
    assert first.text.startswith("작은 고양이가 제주도 바다를 보았다.\n노르웨이")
    expected = [["작은 고양이"], ["제주도", "그곳"], ["바다"], ["노르웨이"], ["사람들"], ["내"], ["친구"]]
    assert chains(first) == expected


def test_the_rest_of_the_text_shows_where_a_rare_name_ends(tmp_path):
    tokens = [
        "박가은 (0)",
        "선수가 -",
        "왔다. -",
        "",
        "박가은은 (0)",
        "웃었다. -",
        "",
        "박가은 (0)",
        "역시 -",
        "갔다. -",
    ]
    assert chains(read(tmp_path, conll2012(*tokens))[0]) == [["박가은"] * 3]


def test_corefud_with_dropped_words_joined_words_and_split_mentions(tmp_path):
    content = conllu(
        "# newdoc id = a",
        ("0.1", "_", "Entity=(e1--1)"),
        ("1", "늙은", "Entity=(e1-person-2"),
        ("2-3", "어부는", "_"),
        ("2", "어부", "Entity=e1)"),
        ("3", "는", "_"),
        ("4", "웃었다", "SpaceAfter=No"),
        ("5", ".", r"SpacesAfter=\n"),
        "",
        ("1", "그의", "Entity=(e2[1/2]--1(e1--1)e2[1/2])"),
        ("2", "배", "Entity=(e2[2/2]--1)"),
        "",
        "# newdoc id = b",
        ("1", "끝", "_"),
    )
    first, second = read(tmp_path, "\ufeff" + content.replace("\n", "\r\n"))
    assert (first.id, first.text, second.id) == ("a", "늙은 어부는 웃었다.\n그의 배", "b")
    assert chains(first) == [["늙은 어부", "그"], ["그의 배"]]


@pytest.mark.parametrize("write", [write_labelled, write_corefud])
def test_what_is_written_reads_back_the_same(tmp_path, write):
    generator = random.Random(0)
    documents = [LabelledDocument("empty", "", [])]
    for number in range(100):
        text = "".join(generator.choices(["철수", "는", "가", ".", " ", " ", "\n", "\xa0", "|", "#"], k=25))
        solid = [at for at, character in enumerate(text) if not character.isspace()]
        spans = {(min(ends), max(ends) + 1) for ends in (generator.choices(solid, k=2) for _ in range(5))}
        documents.append(LabelledDocument(f"d{number}", text, [[span] for span in spans]))
    documents.append(LabelledDocument("nested", "그의 형의 집", [[(0, 1), (0, 7)], [(0, 4)]]))
    write(tmp_path / "out.gz", documents)
    for before, after in zip(documents, read_labelled(tmp_path / "out.gz"), strict=True):
        assert (after.id, after.text, sorted(after.clusters)) == (
            before.id,
            before.text,
            sorted(before.clusters),
        )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            '\n{"id": 7, "text": "가나", "clusters": [[[0, 3]]]}',
            r"line 2, document '7': the span \[0, 3\] lies outside",
        ),
        ('{"text": "가나", "clusters": [[[1, 1]]]}', "holds no text"),
        ('{"text": "가나", "clusters": [[0, 1]]}', r"must be \[start, end\]"),
        ('{"text": "가나"}', '"clusters" must be'),
        ('{"text": ', "line 1: not JSON"),
        (conll2012("a -", "b (4", "c -"), "line 3: a bracket of entity 4 is never closed"),
        (conll2012("a 4)"), "line 2: a bracket of entity 4 closes but never opened"),
        (conll2012("a -").replace("#end document", ""), "no #end document"),
        (conllu(("1", "a", "Entity=(e1--1")), "line 1: a bracket of entity e1 is never closed"),
        ("그냥 글이다.", "line 1: expected JSON lines"),
    ],
)
def test_bad_input_names_its_place(tmp_path, content, message):
    with pytest.raises(InputError, match="gold.*" + message):
        read(tmp_path, content)
