import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from korcoref_core.errors import UsageError
from korcoref_pipelines.job import planning, rows
from korcoref_pipelines.job.options import JobOptions
from korcoref_pipelines.output.tables import SCHEMAS, short_hash, source_name, table_of
from korcoref_pipelines.readers import ReadOptions

pytestmark = pytest.mark.usefixtures("toy")


def test_each_record_is_a_document_or_an_error_and_harms_no_neighbour(site):
    path = site.write("a.jsonl", "서울 부산 서울", "RAISE 서울", "", "부산")
    path.write_text(path.read_text() + '{broken\n{"id": "x", "body": "서울"}\n')
    run = site.run()["run"]
    assert (run["records_read"], run["documents"], run["errors"]) == (6, 3, 3)
    assert (run["words"], run["entities"], run["mentions"]) == (4, 3, 4)
    assert list(run["stage_seconds"]) == ["split", "group", "write"]
    assert site.column("documents", "doc_id") == ["a0", "a2", "a3"]
    errors = [(row["record"], row["doc_id"], row["stage"]) for row in site.rows("errors")]
    assert errors == [(2, "a1", "split"), (5, None, "read"), (6, "x", "read")]
    (source,) = site.rows("sources")
    assert (source["source"], source["n_documents"], source["n_errors"]) == (f"file://{path}", 3, 3)
    assert not (site.output / "_work").exists()


def test_empty_tables_open_with_their_schemas(site):
    site.write("a.jsonl")
    site.run()
    for name in ["documents", "entities", "mentions", "errors", "catalog", "changes"]:
        assert pq.read_table(site.output / name) == SCHEMAS[name].empty_table()
    assert site.column("sources", "shards") == [[]]


def test_repeated_ids_get_their_own_keys(site):
    for name in "ab":
        (site.inputs / f"{name}.jsonl").write_text('{"id": 1, "text": "서울"}\n' * 2)
    site.run()
    assert len(set(site.column("documents", "doc_key"))) == 4
    assert site.column("mentions", "doc_key") == site.column("documents", "doc_key")


def test_small_sources_share_a_shard_and_a_large_one_is_cut(site):
    for name in "abc":
        site.write(f"{name}.jsonl", "서울")
    site.write_many("z.jsonl", 40)
    site.run()
    a, b, c, z = (row["shards"] for row in site.rows("sources"))
    assert a == b == c == z[:1] and len(z) > 5


def test_the_size_of_shards_changes_no_row(site, monkeypatch):
    site.write_many("a.jsonl", 60)
    site.run(output=site.root / "small")
    monkeypatch.setattr(planning, "_INPUT_BYTES_PER_BATCH", 1)
    site.run()
    assert (
        len(site.rows("sources")[0]["shards"])
        == 2
        < len(site.rows("sources", site.root / "small")[0]["shards"])
    )
    assert site.tables() == site.tables(site.root / "small")


def test_a_document_whose_rows_cannot_be_made_goes_to_errors(site, monkeypatch):
    site.write("a.jsonl", "서울", "강", "부산")
    monkeypatch.setattr(rows, "catalog_id", lambda entity: entity.name[1])
    site.run()
    assert site.column("entities", "doc_id") == site.column("documents", "doc_id") == ["a0", "a2"]
    assert site.column("errors", "stage") == ["write"]


def test_kept_columns_and_resolved_text_follow_the_fixed_columns(site):
    records = [{"text": "서울", "date": "2026-03-01", "n": 7}, {"text": "부산", "n": None}]
    (site.inputs / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    site.run(options=JobOptions(reading=ReadOptions(keep_columns=("date", "n")), resolved_text_score=0.5))
    assert pq.read_table(site.output / "documents", columns=["date", "n", "resolved_text"]).to_pydict() == {
        "date": ["2026-03-01", None],
        "n": ["7", None],
        "resolved_text": ["서울", "부산"],
    }


def test_a_kept_column_cannot_hide_one_of_ours(site):
    site.write("a.jsonl", "서울")
    with pytest.raises(UsageError, match="already has a column 'Source'"):
        site.run(options=JobOptions(reading=ReadOptions(keep_columns=("Source",))))


def test_a_file_name_that_is_not_utf8_is_stored_and_skipped(site):
    site.write("a.jsonl", "서울").rename(site.inputs / "\udcb0\udca1.jsonl")
    assert site.run()["run"]["documents"] == 1
    assert site.run()["run"]["sources_skipped"] == 1
    assert source_name("\udcb0") != source_name("\udcb1")


def test_a_lone_surrogate_keeps_its_place():
    table = table_of([("가\ud800나",), (None,)], pa.schema({"text": pa.string()}))
    assert table["text"].to_pylist() == ["가\ufffd나", None]


def test_stored_ids_never_change():
    assert short_hash("file:///a.jsonl", 1) == "cb69b4c44858c2072011903f6f973f6b"


def test_the_graph_split_for_gpus_gives_the_same_rows(site):
    site.write_many("a.jsonl", 20)
    site.write("b.jsonl", "RAISE", "서울")
    site.run()
    metrics = site.run(output=site.root / "split", accelerator="type:nvidia-l4;count:1")
    assert site.tables(site.root / "split") == site.tables()
    assert list(metrics["run"]["stage_seconds"]) == ["split", "group", "write"]
