"""The examples in docs/tables.md and docs/beam.md, and what they say of the schemas."""

import re
from pathlib import Path

import pytest

from korcoref_pipelines.output.tables import COUNTS, SCHEMAS

DOCS = Path(__file__).parents[3] / "docs"


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def test_every_column_is_described():
    text = (DOCS / "tables.md").read_text()
    columns = {column for table, schema in SCHEMAS.items() if table != COUNTS for column in schema.names}
    assert {column for column in columns if f"`{column}`" not in text} == set()


def test_the_pandas_queries(sample_run, monkeypatch):
    pytest.importorskip("pandas")
    monkeypatch.chdir(sample_run.parent)
    (code,), names = examples("tables.md", "python"), {}
    exec(code, names)
    assert len(names["pronouns"]) > 0


def test_the_duckdb_queries(sample_run, monkeypatch):
    duckdb = pytest.importorskip("duckdb")
    monkeypatch.chdir(sample_run.parent)
    top, in_context, together = (duckdb.sql(query).fetchall() for query in examples("tables.md", "sql"))
    assert top and together and in_context
    assert all(text in context for _, text, context in in_context)


def test_the_transform_example(capsys, monkeypatch):
    monkeypatch.setattr("sys.argv", ["example"])
    exec(*examples("beam.md", "python"), {})
    stdout = capsys.readouterr().out
    assert "('a', ['박서준'])" in stdout and "doc_id='b', stage='read'" in stdout
