import gzip
import io

from korcoref_pipelines.cli import main


def test_lines_keep_everything_but_their_spaces(monkeypatch, capsysbinary):
    text = "\ufeff오늘은날씨가좋다\r\n\n  Hello,world  1,000.5\t\n자세한내용은https://example.org/a?b=1에있다"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert main(["space"]) == 0
    lines = capsysbinary.readouterr().out.decode().split("\n")
    assert lines[:3] == ["\ufeff오늘은 날씨가 좋다\r", "", "  Hello,world  1,000.5\t"]
    assert lines[3].startswith("자세한 내용은 https://example.org/a?b=1") and lines[3].endswith(" 있다")


def test_a_line_that_is_not_utf8_is_named_and_kept(tmp_path, capsysbinary):
    bad = "비가온다\n".encode("cp949")
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(bad + "오늘은날씨가좋다\n".encode()))
    assert main(["space", str(tmp_path / "a.txt.gz")]) == 1
    out, err = capsysbinary.readouterr()
    assert out == bad + "오늘은 날씨가 좋다\n".encode()
    assert b"a.txt.gz, line 1: not UTF-8" in err


def test_a_missing_file_is_wrong_usage(tmp_path, capsys):
    assert main(["space", str(tmp_path / "none.txt")]) == 2
    assert capsys.readouterr().err.count("\n") == 1
