"""The manual's examples do what they say, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from korcoref_pipelines.cli import run

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/korean.md"])
def test_python_examples_print_their_comments(page, capsys):
    (code,) = examples(page, "python")
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"  # (.*)", code)


def test_the_python_page_runs(capsys):
    exec("".join(examples("docs/python.md", "python")), {})
    assert "유관순은 학생이었다" in capsys.readouterr().out


def test_the_commands(tmp_path):
    (tmp_path / "news").mkdir()
    shutil.copy(run.SAMPLE, tmp_path / "news")
    first_run = examples("README.md", "sh")[0].rpartition(".venv/bin/")[2]
    for command in (first_run, *examples("README.md", "console")[0].splitlines()):
        subprocess.run(
            [sys.executable, "-m", "korcoref_pipelines.cli", *shlex.split(command)[1:]],
            cwd=tmp_path,
            check=True,
        )
    assert pq.read_table(tmp_path / "out" / "documents").num_rows == 2 * len(
        run.SAMPLE.read_bytes().splitlines()
    )
    assert "이순신" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
