import json
import random
import shutil
from pathlib import Path

import pytest

from korcoref_core.errors import InputError, UsageError
from korcoref_models.settings import Settings
from korcoref_pipelines.job import driver, planning
from korcoref_pipelines.job.fingerprint import ingredients
from korcoref_pipelines.job.options import Evaluation, JobOptions
from korcoref_pipelines.readers import ReadOptions, Source

pytestmark = pytest.mark.usefixtures("toy")
OTHER = JobOptions(Settings(singletons="all"))


@pytest.fixture
def two(site, toy):
    """A folder in which two sources share a shard."""
    paths = site.write("a.jsonl", "서울 부산", "RAISE"), site.write("b.jsonl", "서울")
    site.run()
    site.log.unlink()
    return paths


def changes(site, run_id):
    return sorted((row["change"], row["doc_id"]) for row in site.rows("changes") if row["run_id"] == run_id)


def test_unchanged_sources_are_skipped(site, two):
    before = site.files()
    metrics = site.run()
    assert (metrics["run"]["run_id"], metrics["run"]["sources_skipped"], site.seen()) == (None, 2, [])
    assert metrics["folder"]["documents"] == 2
    assert [path.name for path, data in site.files().items() if before[path] != data] == ["metrics.json"]


def test_a_changed_source_has_only_its_rows_replaced(site, two):
    site.write("a.jsonl", "누리호", "강")
    site.run()
    assert [id_ for _, id_ in site.seen()] == ["a0", "a1"]
    assert site.column("mentions", "text") == ["강", "누리호", "서울"]
    assert site.column("documents", "run_id") == ["000001", "000002", "000002"]
    assert site.column("catalog", "name") == ["누리호", "서울"]
    assert site.rows("errors") == []
    assert changes(site, "000002") == [("added", "a0"), ("added", "a1"), ("removed", "a0")]


def test_a_source_that_is_not_named_stays_until_pruned(site, two):
    two[1].unlink()
    site.write("a.jsonl", "부산")
    site.run()
    assert site.column("documents", "doc_id") == ["a0", "b0"]
    assert site.run(prune=True)["run"]["sources_pruned"] == 1
    assert site.column("documents", "doc_id") == site.column("mentions", "doc_id") == ["a0"]
    assert site.column("catalog", "name") == ["부산"]
    assert changes(site, "000003") == [("removed", "b0")]


def test_another_fingerprint_needs_every_source_or_prune(site, two):
    before = site.files()
    with pytest.raises(UsageError, match=r"differing: singletons.*b\.jsonl.*--prune"):
        site.run(two[0], options=OTHER)
    assert site.files() == before
    site.run(options=OTHER)
    assert site.column("documents", "run_id") == ["000002", "000002"]
    site.run(two[1], prune=True)
    assert [(row["doc_id"], row["run_id"]) for row in site.rows("documents")] == [("b0", "000003")]


def test_a_source_without_a_version_is_always_read(site, monkeypatch):
    unversioned = [Source(site.write("a.jsonl", "서울").as_uri(), 0, "")]
    monkeypatch.setattr(driver, "find_sources", lambda inputs, exclude: unversioned)
    assert [site.run()["run"]["documents"] for _ in range(2)] == [1, 1]
    assert len(site.rows("documents")) == 1


def test_a_mistyped_option_does_not_empty_the_folder(site, two):
    before = site.tables()
    with pytest.raises(InputError, match="left as it was.*record 1: no field 'txet'"):
        site.run(options=JobOptions(reading=ReadOptions(text_field="txet")))
    assert site.tables() == before and site.run()["run"]["sources_skipped"] == 2


def test_rebuild_resolves_unchanged_sources(site, two):
    assert site.run(rebuild=True)["run"]["sources_read"] == 2
    assert site.column("documents", "run_id") == ["000002", "000002"]


@pytest.mark.parametrize("table", ["documents", "mentions", "_counts"])
def test_missing_parts_are_made_again(site, two, table):
    before = site.tables(without=["run_id"])
    shutil.rmtree(site.output / table)
    site.run()
    assert site.tables(without=["run_id"]) == before


def test_any_history_ends_like_a_clean_run_and_changes_track_it(site, monkeypatch):
    monkeypatch.setattr(planning, "_GROUP_SOURCES", 3)
    chance, index = random.Random(3), set()
    for _ in range(5):
        for name in chance.sample("abcdef", 3):
            path = site.write_many(f"{name}.jsonl", chance.randrange(9), chance.choice(["", " 들", " RAISE"]))
            if chance.random() < 0.2:
                path.unlink()
        run_id = site.run(prune=True)["run"]["run_id"]
        rows = [row for row in site.rows("changes") if row["run_id"] == run_id]
        index -= {row["doc_key"] for row in rows if row["change"] == "removed"}
        index |= {row["doc_key"] for row in rows if row["change"] == "added"}
        assert sorted(index) == site.column("documents", "doc_key")
    clean, aside = site.root / "clean", ["run_id", "salience"]
    assert site.run(output=clean)["folder"] == site.run()["folder"]
    assert site.tables(without=aside) == site.tables(clean, without=aside)


@pytest.mark.parametrize("option", ["model", "kb", "dictionary"])
def test_files_count_by_their_contents(tmp_path, option):
    def of(folder, data):
        path = tmp_path / folder / "part.safetensors"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data)
        return ingredients(
            JobOptions(Settings(**{option: str(path if option == "dictionary" else path.parent)}))
        )

    assert of("here", b"1") == of("there", b"1") != of("there", b"2")
    with pytest.raises(UsageError, match=f"--{option} .*absent does not exist"):
        ingredients(JobOptions(Settings(**{option: str(tmp_path / "absent")})))


def test_the_device_is_no_part_of_the_fingerprint():
    assert ingredients(JobOptions(Settings(device="cuda"))) == ingredients(JobOptions())


def test_other_files_in_the_folder_stay_and_are_never_read(site):
    site.output = site.inputs / "out [1]"
    site.write("a.jsonl", "서울")
    theirs = [site.output / "notes.jsonl", site.output / "_work" / "mine.txt"]
    theirs[1].parent.mkdir(parents=True)
    for path in theirs:
        path.write_text('{"text": "부산"}')
    site.run()
    theirs.append(site.output / "mentions" / ".mine")
    theirs[2].write_text('{"text": "부산"}')
    assert site.run(options=OTHER, prune=True)["folder"]["sources"] == 1
    assert all(path.read_text() == '{"text": "부산"}' for path in theirs)


@pytest.mark.parametrize("name", ["manifest.json", "metrics.json", "documents/report.txt", "errors"])
def test_a_folder_in_which_our_names_are_taken_is_refused(site, name):
    site.write("a.jsonl", "서울")
    (site.output / name).parent.mkdir(parents=True)
    (site.output / name).write_text("theirs")
    with pytest.raises(UsageError, match="was not written by korcoref"):
        site.run()
    assert site.files() == {site.output / name: b"theirs"}


def test_evaluate_cannot_prune_the_folder_of_a_run(site, two):
    with pytest.raises(UsageError, match="holds the output of `korcoref run`"):
        site.run(options=JobOptions(evaluation=Evaluation()), prune=True)


def test_a_newer_format_is_refused(site, two):
    path = site.output / "manifest.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), "format_version": 2}))
    with pytest.raises(UsageError, match="newer korcoref"):
        site.run()


def test_a_folder_of_format_1_can_be_added_to(site):
    shutil.unpack_archive(Path(__file__).with_name("format-1.tar.xz"), site.output)
    path = site.output / "manifest.json"
    # The shipped model may have been retrained since.
    path.write_text(json.dumps({**json.loads(path.read_text()), "fingerprint_of": ingredients(JobOptions())}))
    site.write("new.jsonl", "서울")
    assert site.run()["folder"]["documents"] == 3
    assert {row["name"]: row["n_documents"] for row in site.rows("catalog")} == {"서울": 3, "부산": 1}
    site.run(prune=True)
    assert site.column("mentions", "doc_id") == ["new0"]
