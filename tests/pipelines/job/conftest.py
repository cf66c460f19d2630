import json
import os
import random
import runpy
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import apache_beam as beam
import pyarrow.parquet as pq
import pytest
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.runners.portability.fn_api_runner import FnApiRunner

from korcoref_models import stages
from korcoref_pipelines import worker_stages
from korcoref_pipelines.job.driver import run_job
from korcoref_pipelines.job.graph import add_job
from korcoref_pipelines.job.options import JobOptions
from korcoref_pipelines.runners.choice import Runner

TOY = Path(__file__).with_name("toy")
KORCOREF = [sys.executable, "-c", "import sys; from korcoref_pipelines.cli import main; sys.exit(main())"]
NAMES = ["한빛전자", "서울", "부산", "가람은행", "새솔대학교", "누리호", "강", "산"]


@dataclass
class InProcess(Runner):
    """The real graph in the test's own process, where patches apply."""

    repeats: int = 0

    def run(self, job):
        with beam.Pipeline(FnApiRunner(bundle_repeat=self.repeats), PipelineOptions([])) as pipeline:
            add_job(pipeline, job, accelerator=self.accelerator or None)


class Site:
    """A folder of inputs, an output folder, and ways to run the job on them."""

    def __init__(self, root):
        self.root, self.inputs, self.output = root, root / "in", root / "out"
        self.log, self.gate = root / "toy.log", root / "gate"
        self.inputs.mkdir()
        self.processes = []

    def write(self, name, *texts):
        path = self.inputs / name
        lines = [json.dumps({"id": f"{path.stem}{n}", "text": text}) + "\n" for n, text in enumerate(texts)]
        path.write_text("".join(lines))
        return path

    def write_many(self, name, count, extra=""):
        choices = random.Random(name).choices
        return self.write(name, *(" ".join(choices(NAMES, k=8)) + extra for _ in range(count)))

    def run(self, *inputs, output=None, options=None, repeats=0, accelerator="", **flags):
        inputs, runner = (
            map(str, inputs or [self.inputs]),
            InProcess(repeats=repeats, accelerator=accelerator),
        )
        return run_job(list(inputs), str(output or self.output), options or JobOptions(), runner, **flags)

    def environment(self, toy=True):
        environment = {**os.environ, "TOY_LOG": str(self.log), "TOY_GATE": str(self.gate)}
        return {**environment, "PYTHONPATH": str(TOY)} if toy else environment

    def start(self, *arguments, toy=True, command=KORCOREF, stderr=subprocess.PIPE, **popen):
        """`korcoref run` on the inputs, unless the arguments open with a command."""
        if not arguments or str(arguments[0]).startswith("--"):
            arguments = ("run", self.inputs, "--output", self.output, *arguments)
        process = subprocess.Popen(
            [*command, *map(str, arguments)],
            env=self.environment(toy),
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
            start_new_session=True,
            **popen,
        )
        self.processes.append(process)
        return process

    def command(self, *arguments, status=0, **options):
        process = self.start(*arguments, **options)
        stdout, stderr = process.communicate(timeout=400)
        assert process.returncode == status, stderr
        assert "Traceback" not in stderr, stderr
        return subprocess.CompletedProcess(arguments, status, stdout, stderr)

    def rows(self, table, output=None, without=()):
        rows = pq.read_table((output or self.output) / table).drop_columns(list(without)).to_pylist()
        return sorted(rows, key=repr)

    def column(self, table, name):
        return sorted(row[name] for row in self.rows(table))

    def tables(self, output=None, without=()):
        names = ["documents", "entities", "mentions", "catalog", "errors"]
        return {
            name: sorted(
                ({k: v for k, v in r.items() if k not in without} for r in self.rows(name, output)), key=repr
            )
            for name in names
        }

    def files(self):
        return {path: path.read_bytes() for path in self.output.rglob("*") if path.is_file()}

    def seen(self):
        """The process and the id of each document that the toy stages took."""
        lines = self.log.read_text().splitlines() if self.log.exists() else []
        return [(int(line.split()[0]), line.split()[1]) for line in lines]

    @staticmethod
    def wait_for(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.005)


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path)
    yield site
    for process in site.processes:
        process.kill()
        process.communicate()


@pytest.fixture
def toy(monkeypatch, site):
    """Puts the toy stages into this process."""
    toy = runpy.run_path(str(TOY / "toy_stages.py"))
    monkeypatch.setattr(stages, "stages_for", toy["stages_for"])
    monkeypatch.setattr(worker_stages, "stages_for", toy["stages_for"])
    monkeypatch.setattr(stages, "BATCH_CHARACTERS", toy["BATCH_CHARACTERS"])
    monkeypatch.setenv("TOY_LOG", str(site.log))


@pytest.fixture(autouse=True)
def no_cloud_credentials(monkeypatch):
    """Cloud clients would otherwise ask metadata servers for credentials."""
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("NO_GCE_CHECK", "true")


@pytest.fixture(scope="session")
def sample_run(tmp_path_factory):
    """The output of the real stages on the shipped sample."""
    site = Site(tmp_path_factory.mktemp("sample"))
    site.command("run", "--sample", "--output", site.output, "--workers", 2, toy=False)
    return site.output
