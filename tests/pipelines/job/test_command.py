"""`korcoref run` as users call it."""

import json
import os
import pty
import re
import sys
import termios
from pathlib import Path

import pytest

from korcoref_pipelines.cli import main
from korcoref_pipelines.cli.run import allowed_errors

REPORTING_IMPORTS = [
    sys.executable,
    "-c",
    "import sys; from korcoref_pipelines.cli import main; main();"
    "print(sorted({'torch', 'kiwipiepy', 'apache_beam'} & sys.modules.keys()))",
]


def test_two_workers_share_the_shards_and_give_the_rows_of_one(site):
    site.write_many("a.jsonl", 60)
    result = site.command("--runner", "DirectRunner", "--direct_num_workers", 2)
    assert result.stdout == "" and result.stderr.count("\n") == 2 and "60 documents" in result.stderr
    workers = [pid for pid, _ in site.seen()]
    assert len(set(workers)) == 2 and 24 <= workers.count(workers[0]) <= 36
    site.command("run", site.inputs, "--output", site.root / "one", "--workers", 1)
    assert site.tables() == site.tables(site.root / "one")


def test_the_driver_loads_no_model_and_an_idle_run_not_even_beam(site):
    site.write("a.jsonl", "서울에 갔다.")
    assert site.command("--workers", 1, toy=False, command=REPORTING_IMPORTS).stdout == "['apache_beam']\n"
    assert site.command(toy=False, command=REPORTING_IMPORTS).stdout == "[]\n"


def test_a_terminal_gets_a_progress_bar(site):
    site.write_many("a.jsonl", 20, " SLOW")
    reader, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    process = site.start("--workers", 1, stderr=terminal)
    assert process.wait(120) == 0
    assert re.search(r"\d+%\|.*char/s", os.read(reader, 1 << 16).decode(errors="replace"))
    os.close(reader)
    os.close(terminal)


def test_too_many_rejected_records_fail_the_run_but_the_good_ones_are_written(site):
    site.write("a.jsonl", "서울", None)
    stderr = site.command("--workers", 1, "--max-errors", 0, status=1).stderr
    assert "a.jsonl, record 2: the field 'text' must be a string" in stderr and "1 of 2 records" in stderr
    assert site.column("documents", "doc_id") == ["a0"]


@pytest.mark.parametrize(
    ("limit", "records", "allowed"),
    [(None, 1, 0), (None, 5, 4), (None, 500, 10), (None, 5000, 50), ("0", 9, 0), ("2.5%", 200, 5)],
)
def test_allowed_errors(limit, records, allowed):
    assert allowed_errors(limit, records) == allowed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "name an INPUT"),
        ("absent*.jsonl", "no input file matches"),
        ("in --wrokers 2", "unrecognized arguments: --wrokers"),
        ("in --runner FlinkRunner --paralelism=2", "unrecognized arguments: --paralelism"),
        ("in --parallelism two", "invalid int value"),
        ("in --workers 0", "above 0"),
        ("in --max-errors many", "a count or a percentage"),
        ("in --runner FlinkRunner --workers 2", "--workers is for local runs"),
        ("in --runner SlowRunner", "SlowRunner"),
        ("in --runner DataflowRunner", "cannot reach in"),
        ("in --sieves loose", "loose"),
        ("in --dictionary in/a.jsonl", "a.jsonl"),
        ("in --model absent", "does not exist"),
        ("in --kb in", "holds no .safetensors file"),
        ("in --output in/a.jsonl/out", "cannot make the folder"),
        ("in --output=", "--output is empty"),
        ("in --output nowhere://out", "cannot open nowhere://out"),
    ],
)
def test_a_mistake_in_usage_is_one_line(site, monkeypatch, capsys, arguments, message):
    site.write("a.jsonl", "서울")
    monkeypatch.chdir(site.root)
    assert main(["run", "--output", "out", *arguments.split()]) == 2
    stderr = capsys.readouterr().err
    assert message in stderr and stderr.count("\n") == 1
    assert not site.output.exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--workers 2 --device cuda:99", "device 'cuda:99' is not available"),
        ("--workers 1 --model model", "cannot load the model file"),
    ],
)
def test_what_cannot_load_is_one_line_and_no_row(site, arguments, message):
    site.write("a.jsonl", "서울")
    (site.root / "model").mkdir()
    (site.root / "model" / "encoder.safetensors").write_text("not a model")
    stderr = site.command(*arguments.split(), status=2, toy=False, cwd=site.root).stderr
    assert message in stderr and stderr.count("\n") == 1 and "while running" not in stderr
    assert not list(site.output.rglob("*.parquet"))


def test_a_space_in_the_interpreters_path(site):
    site.write("a.jsonl", "서울")
    (site.root / "my python").symlink_to(sys.prefix)
    python = site.root / "my python" / Path(sys.executable).relative_to(sys.prefix)
    site.command("--workers", 2, command=[str(python), *REPORTING_IMPORTS[1:]])
    assert len(site.rows("documents")) == 1


def test_the_sample_gives_what_the_resolver_gives(site, sample_run):
    from korcoref_pipelines import Resolver
    from korcoref_pipelines.cli.run import SAMPLE

    records = [json.loads(line) for line in SAMPLE.read_text().splitlines()]
    expected = [
        (
            record["id"],
            entity.entity_id,
            mention.start,
            mention.end,
            record["text"][mention.start : mention.end],
        )
        for record, document in zip(records, Resolver().pipe(record["text"] for record in records))
        for entity in document.entities
        for mention in entity.mentions
    ]
    rows = site.rows("mentions", sample_run)
    assert sorted((r["doc_id"], r["entity_id"], r["start"], r["end"], r["text"]) for r in rows) == sorted(
        expected
    )
    assert any(row["linked_by"] for row in rows)
