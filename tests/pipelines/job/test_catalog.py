import random
from collections import Counter

import pytest

from korcoref_core.entities import Entity, Mention
from korcoref_pipelines.output import catalog
from korcoref_pipelines.output.catalog import bucket_count, catalog_id, count_rows, merge_bucket
from korcoref_pipelines.output.store import Store
from korcoref_pipelines.output.tables import COUNTS, SCHEMAS, table_of


def entity(name, *texts, type="OG", full_name=True, kb_id=None):
    mentions = [Mention(0, 1, 0, 1, text, "pronoun" if text == "그" else "name", 0) for text in texts]
    return Entity(0, name, mentions, type=type, full_name=full_name, kb_id=kb_id)


@pytest.fixture
def merged(tmp_path):
    """The catalog's buckets, from documents that each have a shard."""

    def merged(documents, n_buckets=4):
        folder, parts = Store(str(tmp_path)), [f"{n}.parquet" for n in range(len(documents))]
        for part, entities in zip(parts, documents):
            rows = count_rows("source", entities, [catalog_id(entity) for entity in entities])
            folder.write_table(part, table_of(rows, SCHEMAS[COUNTS]))
        return [merge_bucket(folder, parts, bucket, n_buckets).to_pylist() for bucket in range(n_buckets)]

    return merged


def test_the_id_is_the_page_or_else_the_full_name_and_type():
    assert catalog_id(entity("한전", kb_id="77", full_name=False)) == "77"
    assert catalog_id(entity("김 씨", full_name=False)) is None
    assert catalog_id(entity("Hanbit 전자")) == catalog_id(entity("HANBIT전자"))
    assert catalog_id(entity("가람", type="PS")) != catalog_id(entity("가람", type="OG"))


def test_one_row_joins_the_names_of_a_page(merged):
    documents = [
        [
            entity("한국전력공사", "한국전력공사", "한전", "그", kb_id="77"),
            entity("한전", "한전", kb_id="77", type=None),
        ],
        [entity("한전", "한전", kb_id="77"), entity("A사", "A사", full_name=False)],
    ]
    assert sum(merged(documents), []) == [
        {
            "catalog_id": "77", "name": "한국전력공사", "type": "OG", "kb_id": "77", "kb_title": None,
            "aliases": ["한전", "한국전력공사"], "n_documents": 2, "n_mentions": 5,
        }
    ]  # fmt: skip


def test_the_twenty_commonest_aliases_are_kept(merged):
    ((row,),) = merged([[entity("가람", *[f"이름{n}"] * n)] for n in range(1, 41)], n_buckets=1)
    assert row["aliases"] == [f"이름{n}" for n in range(40, 20, -1)]


def test_buckets_part_the_entities_and_counts_add_up(merged):
    chance = random.Random(0)
    names = [[f"회사{n}" for n in chance.choices(range(200), k=30)] for _ in range(40)]
    buckets = merged([[entity(name, name, "그") for name in document] for document in names])
    rows = sum(buckets, [])
    assert all(buckets) and len(rows) == len({name for document in names for name in document})
    assert {r["name"]: r["n_documents"] for r in rows} == Counter(n for d in names for n in set(d))
    assert {r["name"]: r["n_mentions"] for r in rows} == Counter(n for d in names for n in d * 2)
    assert all(row["aliases"] == [row["name"]] for row in rows)


def test_buckets_multiply_as_the_folder_grows():
    assert [bucket_count(rows) for rows in (0, 10**6, 10**8)] == [4, 4, 64]


def test_the_catalog_covers_the_folder_whatever_its_buckets_were(site, toy, monkeypatch):
    site.write_many("a.jsonl", 10, " 새말")
    with monkeypatch.context() as patch:
        patch.setattr(catalog, "_FEWEST_BUCKETS", 16)
        site.run()
    assert site.run(site.write("b.jsonl", "새말 새말"))["folder"]["catalog"] == len(site.rows("catalog"))
    assert [(r["n_documents"], r["n_mentions"]) for r in site.rows("catalog") if r["name"] == "새말"] == [
        (11, 12)
    ]
    assert set(site.column("catalog", "catalog_id")) == {r["catalog_id"] for r in site.rows("entities")} - {
        None
    }
