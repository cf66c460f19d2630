"""The command itself, in processes of its own, with the toy stages."""

import os
import random
import resource
import signal
import time

import psutil
import pytest


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def waiting(site):
    """A run with two workers, both held inside a shard."""
    site.write_many("a.jsonl", 30, " WAIT")
    site.gate.touch()
    process = site.start("--workers", 2)
    site.wait_for(lambda: len({pid for pid, _ in site.seen()}) == 2)
    return process


def clean_tables(site):
    site.gate.unlink(missing_ok=True)
    site.command("run", site.inputs, "--output", site.root / "clean", "--workers", 1)
    return site.tables(site.root / "clean")


def test_a_killed_worker_is_replaced(site, waiting):
    os.kill(site.seen()[0][0], signal.SIGKILL)
    site.gate.unlink()
    _, stderr = waiting.communicate(timeout=120)
    assert waiting.returncode == 0 and "a worker died (SIGKILL" in stderr and "Traceback" not in stderr
    assert site.tables() == clean_tables(site)


@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_a_run_listens_on_loopback_and_leaves_no_process(site, waiting, how):
    children = psutil.Process(waiting.pid).children(recursive=True)
    listening = {c.laddr.ip for p in children for c in p.net_connections() if c.status == psutil.CONN_LISTEN}
    assert {ip.removeprefix("::ffff:") for ip in listening} == {"127.0.0.1"}
    if how == "ctrl-c":
        os.killpg(waiting.pid, signal.SIGINT)
    else:
        waiting.kill()
    _, stderr = waiting.communicate(timeout=120)
    assert (waiting.returncode, stderr) == (130 if how == "ctrl-c" else -signal.SIGKILL, "")
    site.wait_for(lambda: all(map(is_gone, children)))


@pytest.mark.parametrize("workers", [1, 2])
def test_documents_that_kill_their_worker_go_to_errors(site, workers):
    site.write_many("a.jsonl", 30)
    site.write("b.jsonl", "서울", "CRASH", "부산", "CRASH", "강")
    site.command("--workers", workers)
    assert [(row["doc_id"], row["stage"]) for row in site.rows("errors")] == [
        ("b1", "crash"),
        ("b3", "crash"),
    ]
    assert "SIGSEGV" in site.rows("errors")[0]["reason"]
    assert len(site.rows("documents")) == 33


def test_workers_that_cannot_start_end_the_run_and_blame_no_document(site, monkeypatch):
    site.write("a.jsonl", "서울")
    monkeypatch.setenv("TOY_CRASH_ON_LOAD", "1")
    assert "a worker died 4 times in a row (SIGSEGV)" in site.command("--workers", 2, status=1).stderr
    assert not list(site.output.rglob("*.parquet"))


def test_ten_kills_at_random_moments_change_no_row(site):
    site.write_many("a.jsonl", 160, " SLOW")
    chance = random.Random(0)
    for _ in range(10):
        seen = len(site.seen())
        process = site.start("--workers", chance.choice([1, 2]))
        site.wait_for(lambda: len(site.seen()) > seen or process.poll() is not None)  # noqa: B023
        time.sleep(chance.uniform(0, 0.3))
        process.kill()
        process.communicate()
    site.command()
    assert site.tables() == clean_tables(site)


def test_a_shard_that_was_killed_twice_from_outside_blames_no_document(site):
    site.write("a.jsonl", "서울", "WAIT 부산", "강")
    site.gate.touch()
    for kills in range(3):
        process = site.start("--workers", 1)
        site.wait_for(lambda: len(site.seen()) == 3 * (kills + 1))  # noqa: B023
        process.kill()
        process.communicate()
    expected = clean_tables(site)
    site.command("--workers", 1)
    assert site.tables() == expected


def test_a_write_that_fails_ends_the_run_with_one_line(site):
    site.write_many("a.jsonl", 30)

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    stderr = site.command("--workers", 2, status=1, preexec_fn=limit_file_size).stderr
    assert stderr.count("\n") == 1 and "File too large" in stderr and str(site.output) in stderr
    assert not list(site.output.rglob("*.parquet"))
