import os
import zipfile

import fsspec
import pytest

from korcoref_core.errors import UsageError
from korcoref_pipelines.readers import ReadOptions, find_sources, read_source


@pytest.fixture
def corpus(tmp_path):
    root = tmp_path / ".data" / "말 뭉치"
    names = ["a.txt", "_b.txt", "sub/c[1].TXT", "out/documents/x.parquet", "outer.txt"]
    names += ["old/manifest.json", "old/sources/sources.parquet", "old/documents/y.parquet"]
    for name in [*names, ".DS_Store", "._a.txt", ".git/d.txt", "_SUCCESS", "Thumbs.db"]:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("글")
    return root


def names(sources):
    return [source.uri.rpartition("/")[2] for source in sources]


def test_a_folder_gives_its_files_without_hidden_ones_or_the_output(corpus, monkeypatch):
    monkeypatch.chdir(corpus)
    sources = find_sources([".", "a.txt", "sub/../a.txt"], exclude="out")
    assert names(sources) == ["_b.txt", "a.txt", "outer.txt", "c[1].TXT"]
    assert sources[1][:2] == (f"file://{corpus}/a.txt", 3)
    assert [record.text for s in sources for record in read_source(s.uri, ReadOptions())] == ["글"] * 4


def test_globs_and_names_that_look_like_globs(corpus):
    assert names(find_sources([corpus / "*a.txt"])) == ["a.txt"]
    assert names(find_sources([corpus / "s*"])) == ["c[1].TXT"]
    assert names(find_sources([corpus / "**" / "*.TXT"])) == ["c[1].TXT"]
    assert names(find_sources([corpus / "sub" / "c[1].TXT", corpus / "._a.txt"])) == ["._a.txt", "c[1].TXT"]


@pytest.mark.parametrize("name", ["missing.txt", "*.csv", "out"])
def test_an_input_that_matches_nothing_is_a_usage_error(corpus, name):
    with pytest.raises(UsageError, match="no input file matches"):
        find_sources([corpus / "a.txt", corpus / name], exclude=corpus / "out")


def test_links_are_followed_once(corpus, tmp_path):
    (tmp_path / "linked").mkdir()
    (tmp_path / "linked" / "sub").symlink_to(corpus / "sub")
    (tmp_path / "linked" / "file.txt").symlink_to(corpus / "a.txt")
    (tmp_path / "linked" / "loop").symlink_to(tmp_path / "linked")
    sources = find_sources([tmp_path / "linked", corpus / "a.txt"])
    assert names(sources) == ["file.txt", "c[1].TXT"] and sources[0].size == 3


def test_the_version_changes_with_the_file(corpus):
    before = find_sources([corpus / "a.txt"])
    assert find_sources([corpus / "a.txt"]) == before
    os.utime(corpus / "a.txt", (1, 1))
    assert find_sources([corpus / "a.txt"])[0].version != before[0].version


def test_urls_and_archives(tmp_path):
    fsspec.filesystem("memory").pipe_file(f"/{tmp_path.name}/a.txt", "글".encode())
    with zipfile.ZipFile(tmp_path / "texts.zip", "w") as archive:
        archive.writestr("inner/b.txt", "말")
    sources = find_sources([f"memory://{tmp_path.name}", f"zip://**/*.txt::{tmp_path}/texts.zip"])
    assert [record.text for s in sources for record in read_source(s.uri, ReadOptions())] == ["글", "말"]
    with pytest.raises(UsageError, match="cannot open"):
        find_sources(["nonsense://a"])
