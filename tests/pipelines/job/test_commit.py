import errno
import shutil

import pytest

from korcoref_core.errors import KorcorefError
from korcoref_pipelines.job import shards
from korcoref_pipelines.output import journal, lock
from korcoref_pipelines.output.store import Store

pytestmark = pytest.mark.usefixtures("toy")


def failing_after(monkeypatch, owner, name, calls):
    """Makes a function fail as on a full disk, once it has been called so many times."""
    original, left = getattr(owner, name), iter(range(calls))

    def failing(*arguments):
        if next(left, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")
        return original(*arguments)

    monkeypatch.setattr(owner, name, failing)


def test_an_interrupted_run_resumes_from_its_shards_though_more_sources_arrive(site, monkeypatch):
    site.write_many("b.jsonl", 40)
    with monkeypatch.context() as patch, pytest.raises(RuntimeError, match="No space"):
        failing_after(patch, shards, "read_shard", 3)
        site.run()
    assert site.seen()
    site.write("a.jsonl", "서울")
    assert site.run()["run"]["documents"] == 41
    assert sorted(id_ for _, id_ in site.seen()) == site.column("documents", "doc_id")


def test_shards_of_a_source_that_changed_since_are_not_reused(site, monkeypatch):
    site.write_many("a.jsonl", 40)
    with monkeypatch.context() as patch, pytest.raises(RuntimeError, match="No space"):
        failing_after(patch, shards, "read_shard", 3)
        site.run()
    site.write("a.jsonl", "새말")
    site.run()
    assert site.column("mentions", "text") == ["새말"]


@pytest.mark.parametrize("writes", [2, 9, 21])
def test_a_failed_run_leaves_the_last_good_rows(site, monkeypatch, writes):
    site.write("a.jsonl", "서울")
    site.run()
    before = site.tables()
    site.write("a.jsonl", "부산 강")
    with monkeypatch.context() as patch, pytest.raises(RuntimeError, match="No space"):
        failing_after(patch, Store, "write", writes)
        site.run()
    assert site.tables() == before
    site.run()
    assert site.column("mentions", "text") == ["강", "부산"]


def test_a_commit_that_stops_at_any_step_is_finished_by_the_next_run(site, monkeypatch):
    site.write("a.jsonl", "서울")
    site.write("b.jsonl", "강")
    site.run()
    site.write("a.jsonl", "부산")
    with monkeypatch.context() as patch, pytest.raises(RuntimeError, match="No space"):
        failing_after(patch, Store, "move", 0)
        site.run()
    journalled = shutil.copytree(site.output, site.root / "journalled")
    assert site.run()["run"]["run_id"] == "000002"
    finished = site.files()
    assert site.column("mentions", "text") == ["강", "부산"]

    for step in ("move", "delete"):
        for calls in range(1000):
            shutil.rmtree(site.output)
            shutil.copytree(journalled, site.output)
            with monkeypatch.context() as patch:
                failing_after(patch, Store, step, calls)
                try:
                    journal.replay(Store(str(site.output)))
                    break
                except OSError:
                    pass
            assert "강" in site.column("mentions", "text")
            site.run()
            assert site.files() == finished
        assert calls > 3


@pytest.mark.parametrize("accelerator", ["", "type:nvidia-l4;count:1"])
def test_repeated_bundles_double_nothing(site, accelerator):
    site.write_many("a.jsonl", 12)
    for text in ["서울", "부산 강"]:
        site.write("b.jsonl", text)
        once = site.run(output=site.root / "once")
        assert site.run(repeats=1, accelerator=accelerator)["folder"] == once["folder"]
    assert site.tables() == site.tables(site.root / "once")
    assert site.rows("changes") == site.rows("changes", site.root / "once")


def test_a_folder_in_use_is_refused(site, monkeypatch):
    monkeypatch.setattr(lock, "_PATIENCE_SECONDS", 0)
    site.write("a.jsonl", "서울")
    with lock.locked(Store(str(site.output))), pytest.raises(KorcorefError, match="in use by another run"):
        site.run()
    assert site.run()["run"]["documents"] == 1
