import io
import json
import subprocess
import sys

import pytest

from korcoref_core.labelled import LabelledDocument, read_labelled, write_labelled
from korcoref_pipelines.cli import main

TEXT = "이순신은 조선의 장군이다.\r\n그는 서울에서 태어났다."


def test_resolve_prints_entities_from_stdin(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    assert main(["resolve", "--resolved-text"]) == 0
    result = json.loads(capsys.readouterr().out)
    entity = result["entities"][0]
    assert (entity["name"], entity["type"], entity["n_mentions"]) == ("이순신", "PS", 2)
    assert [TEXT[mention["start"] : mention["end"]] for mention in entity["mentions"]] == ["이순신", "그"]
    assert result["resolved_text"] == TEXT.replace("그는", "이순신은")


def test_resolve_reads_other_encodings_only_when_told(tmp_path, capsys):
    (tmp_path / "a.txt").write_bytes(TEXT.encode("cp949"))
    assert main(["resolve", str(tmp_path / "a.txt")]) == 1
    assert "--encoding" in capsys.readouterr().err
    assert main(["resolve", str(tmp_path / "a.txt"), "--encoding", "cp949", "--color"]) == 0
    assert "[그|0]" in capsys.readouterr().out


@pytest.mark.parametrize(
    "argv",
    [
        ["resolve", "missing.txt"],
        ["resolve", "."],
        ["resolve", "nonsense://a"],
        ["resolve", "--encoding", "hangul"],
        ["score", "missing.jsonl", "missing.jsonl"],
        ["score", "a", "b", "--match", "partial"],
        ["report", "."],
    ],
)
def test_a_usage_mistake_is_one_line(argv, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert main(argv) == 2
    assert capsys.readouterr().err.count("\n") == 1


def test_resolve_imports_no_beam():
    code = "import sys, korcoref_pipelines.cli.resolve; sys.exit('apache_beam' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_score_by_match_and_through_corefud(tmp_path, capsys):
    text = "늙은 어부는 웃었다. 그는 떠났다."
    write_labelled(tmp_path / "a.key", [LabelledDocument("d", text, [[(0, 5), (12, 13)]])])
    write_labelled(tmp_path / "a.response", [LabelledDocument("d", text, [[(3, 5), (12, 13)]])])

    def score(key, response, *options):
        assert main(["score", str(tmp_path / key), str(tmp_path / response), "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)

    assert score("a.key", "a.response", "--write-corefud", str(tmp_path / "ud"))["conll"] == 1
    exact = score("a.key", "a.response", "--match", "exact")
    assert exact["bcub"] == {"recall": 0.25, "precision": 0.25, "f1": 0.25}
    assert score("ud/key.conllu", "ud/response.conllu", "--match", "exact") == exact
    (key,), (response,) = (read_labelled(tmp_path / "ud" / f"{name}.conllu") for name in ("key", "response"))
    assert key.tokens == response.tokens
