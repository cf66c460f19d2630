import json

import pytest

from korcoref_pipelines.cli import main

PAGES = [
    {"id": 7, "title": "한빛전자", "description": "한빛전자는 반도체 회사이다.", "aliases": ["한빛"]},
    {"id": 8, "title": "다솜 (건설)", "description": "다솜은 아파트를 짓는 건설 회사이다."},
    {"id": 9, "title": "다솜 (식품)", "description": "다솜은 라면을 만드는 식품 회사이다."},
    {"id": 11, "title": "표한슬", "description": "표한슬(1980년 ~ )은 대한민국의 가수이다."},
]


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return str(path)


def passage(passage_id, text, end, target=None):
    return {"id": passage_id, "text": text, "links": [{"start": 0, "end": end, "target": target}]}


@pytest.fixture
def kb(tmp_path):
    assert (
        main(["kb", "build", write_lines(tmp_path / "pages.jsonl", PAGES), "--output", str(tmp_path / "kb")])
        == 0
    )
    return tmp_path / "kb"


def test_link_answers_each_good_line_and_names_each_bad_one(kb, tmp_path, capsys):
    lines = [
        passage("a", "한빛은 공장을 지었다. \ud83d", 2),
        passage("b", "짧다", 9),
        {"id": "c", "text": "", "links": [], "extra": 1},
        [],
        passage("d", "모르는 이름이다.", 3, "stale"),
    ]
    assert main(["link", write_lines(tmp_path / "in.jsonl", lines), "--kb", str(kb)]) == 1
    out, err = capsys.readouterr()
    first, empty, unknown = map(json.loads, out.splitlines())
    assert first["text"] == lines[0]["text"] and empty == lines[2]
    assert (first["links"][0]["target"], first["links"][0]["kb_id"]) == ("한빛전자", "7")
    assert unknown["links"] == [{"start": 0, "end": 3, "target": None, "kb_id": None, "score": 0}]
    assert "in.jsonl, line 2: 0 to 9 is not a span" in err and "in.jsonl, line 4: expected an object" in err


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("cut.xml", "<mediawiki><page><title>가", "truncated"),
        ("twice.jsonl", f"{json.dumps(PAGES[0])}\n" * 2, "duplicate id '7'"),
        ("bad.jsonl.xz", "not an archive", "bad.jsonl.xz"),
        ("empty.jsonl", "", "no pages"),
    ],
)
def test_a_failed_build_leaves_the_old_knowledge_base(kb, tmp_path, capsys, name, content, cause):
    before = {path.name: path.read_bytes() for path in kb.iterdir()}
    (tmp_path / name).write_text(content)
    assert main(["kb", "build", str(tmp_path / name), "--output", str(kb)]) == 1
    assert cause in capsys.readouterr().err
    assert {path.name: path.read_bytes() for path in kb.iterdir()} == before


@pytest.mark.parametrize("options", [["--kb", "none"], ["--kb", "absent"], ["--device", "abacus"]])
def test_wrong_options_are_usage_errors(tmp_path, options):
    assert main(["link", write_lines(tmp_path / "in.jsonl", []), *options]) == 2


def test_a_retrained_linker_learns_its_labels_and_uses_the_old_knowledge_base(kb, tmp_path, capsys):
    wanted = [
        passage("1_0", "다솜은 아파트를 분양했다.", 2, "다솜 (건설)"),
        passage("2_0", "다솜은 라면을 수출했다.", 2, "다솜 (식품)"),
    ]
    held_out = [passage(f"5_{n}", wanted[0]["text"], 2, "다솜 (식품)") for n in range(9)]
    articles = [
        {"id": 7, "text": "한빛전자는 회사이다. 반도체 공장이 있다."},
        {"id": 11, "text": "가수이다.\n표한슬은 음반을 냈다."},
    ]
    news = [{"text": "김솔은 한빛에 다닌다.", "entities": [[0, 2, "PS"], [4, 6, "OG"]]}]
    model = str(tmp_path / "model")
    command = [
        "train",
        "linker",
        write_lines(tmp_path / "links.jsonl", wanted * 4 + held_out),
        "--kb",
        str(kb),
    ]
    command += ["--articles", write_lines(tmp_path / "articles.jsonl", articles)]
    command += ["--news", write_lines(tmp_path / "news.jsonl", news)]
    assert main([*command, "--vector-steps", "2", "--epochs", "80", "--output", model]) == 0
    assert main(["link", write_lines(tmp_path / "in.jsonl", wanted), "--kb", str(kb), "--model", model]) == 0
    targets = [json.loads(line)["links"][0]["target"] for line in capsys.readouterr().out.splitlines()]
    assert targets == ["다솜 (건설)", "다솜 (식품)"]
