"""The graph on other runners, and the files in deploy/."""

import importlib.util
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import apache_beam as beam
import pytest
import yaml
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.portability import common_urns

from korcoref_pipelines.cli import Parser, run
from korcoref_pipelines.job.graph import add_job, deal
from korcoref_pipelines.job.spool import Shard

ROOT = Path(__file__).parents[3]
DEPLOY = ROOT / "deploy"
JOB_SERVICE = """
import sys
from apache_beam.runners.portability.fn_api_runner.worker_handlers import ExternalWorkerHandler
from apache_beam.runners.portability.local_job_service import LocalJobServicer
from korcoref_pipelines.runners.local_processes import listen_on_loopback

listen_on_loopback()
ExternalWorkerHandler.host_from_worker = lambda self: "127.0.0.1"
service = LocalJobServicer(sys.argv[1])
print(service.start_grpc_server(), flush=True)
sys.stdin.read()
"""
needs_dataflow = pytest.mark.skipif(
    not importlib.util.find_spec("google.cloud") or not importlib.util.find_spec("google.cloud.dataflow"),
    reason="Beam's Dataflow client is not installed",
)
DRY_RUN = ["--dry_run=True", "--no_auth"]
DESCRIBED = "The job was described, not run.\n"


@pytest.fixture(scope="module")
def portable(tmp_path_factory):
    """The options for Beam's own job service, which speaks the protocol of Flink's job server."""
    command = [sys.executable, "-c", JOB_SERVICE, tmp_path_factory.mktemp("staging")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **pipes) as service:
        endpoint = f"--job_endpoint=127.0.0.1:{int(service.stdout.readline())}"
        yield ["--runner=PortableRunner", endpoint, "--environment_type=LOOPBACK", "--direct_num_workers=2"]
        service.kill()


def test_a_portable_runner_gives_the_local_rows(site, portable, sample_run):
    site.command("run", "--sample", "--output", site.output, *portable, toy=False)
    assert site.tables() == site.tables(sample_run)


def test_the_split_graph_on_a_portable_runner(site, portable):
    site.write_many("a.jsonl", 30)
    site.command("--device", "cuda", *portable)  # the toy stages ignore the device
    site.command("run", site.inputs, "--output", site.root / "local", "--workers", 1)
    assert site.tables() == site.tables(site.root / "local")


def test_a_workers_error_on_a_cluster_ends_in_its_own_words(site, portable):
    (site.inputs / "gold.jsonl").write_text("{broken")
    process = site.start("evaluate", site.inputs, "--output", site.output, *portable)
    last_line = process.communicate(timeout=120)[1].splitlines()[-1]
    assert process.returncode == 1 and re.fullmatch(
        r"korcoref: \S+gold.jsonl, line 1: not JSON[^\[]*", last_line
    )


@pytest.mark.skipif(not os.environ.get("JOB_SERVER_JAR"), reason="set JOB_SERVER_JAR to run on Flink")
def test_flink_gives_the_local_rows(site, sample_run):
    script = [DEPLOY / "flink" / "run_local.sh", "--sample", "--output", site.output]
    subprocess.run(script, check=True, timeout=900)
    assert site.tables() == site.tables(sample_run)


@pytest.mark.parametrize(("accelerator", "hinted"), [(None, []), ("type:nvidia-l4;count:1", ["Resolve"])])
def test_only_the_stages_after_the_morphemes_ask_for_a_gpu(accelerator, hinted):
    pipeline = beam.Pipeline("FnApiRunner", PipelineOptions([]))
    add_job(pipeline, None, accelerator=accelerator)
    components = pipeline.to_runner_api().components
    urn = common_urns.resource_hints.ACCELERATOR.urn
    with_gpu = {name for name, env in components.environments.items() if urn in env.resource_hints}
    assert [t.unique_name for t in components.transforms.values() if t.environment_id in with_gpu] == hinted


def test_the_real_stages_survive_the_split(site, sample_run):
    site.run(run.SAMPLE, accelerator="type:nvidia-l4;count:1")
    assert site.tables() == site.tables(sample_run)


def test_local_workers_are_dealt_equal_weights():
    shards = [Shard(str(n), weight) for n, weight in enumerate([9, 1, 8, 1, 1, 2, 2])]
    assert [sum(s.weight for hand, s in deal(shards, 2) if hand == n) for n in (0, 1)] == [12, 12]


@needs_dataflow
def test_the_dataflow_script_passes_a_dry_run(site, monkeypatch):
    for name in ("PROJECT", "BUCKET", "IMAGE"):
        monkeypatch.setenv(name, "example")
    monkeypatch.setenv("REGION", "asia-northeast3")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    command = [DEPLOY / "dataflow" / "run.sh", "--sample", "--output", site.output, "--device=cuda", *DRY_RUN]
    assert subprocess.run(command, capture_output=True, text=True).stderr == DESCRIBED


@needs_dataflow
def test_the_flex_template_passes_a_dry_run(site):
    values = {
        "input": run.SAMPLE,
        "output": site.output,
        "sdk_container_image": "example",
        "arguments": "--prune",
    }
    metadata = json.loads((DEPLOY / "dataflow" / "metadata.json").read_text())
    parameters = [
        f"--{parameter['name']}={values[parameter['name']]}" for parameter in metadata["parameters"]
    ]
    from_launcher = "--runner=DataflowRunner --project=example --region=asia-northeast3 --job_name=korcoref"
    locations = [f"--{name}_location=gs://example/{name}" for name in ("temp", "staging", "template")]
    command = [sys.executable, DEPLOY / "dataflow" / "template.py", *parameters, *from_launcher.split()]
    result = subprocess.run([*command, *locations, *DRY_RUN], capture_output=True, text=True)
    assert result.stderr == DESCRIBED


def test_the_image_copies_files_that_exist_and_this_release_of_beam():
    text = (DEPLOY / "Dockerfile").read_text()
    copied = [
        path for line in re.findall(r"^COPY ([^-].*)", text, re.MULTILINE) for path in line.split()[:-1]
    ]
    assert copied and all((ROOT / path).exists() for path in copied)
    assert set(re.findall(r"(?:_sdk:|apache-beam==)(\d+\.\d+)", text)) == {
        beam.__version__.rpartition(".")[0]
    }


def test_the_schedules_forbid_overlap_and_give_valid_commands():
    cron_job = yaml.safe_load((DEPLOY / "schedule" / "cronjob.yaml").read_text())["spec"]
    assert cron_job["concurrencyPolicy"] == "Forbid"
    (container,) = cron_job["jobTemplate"]["spec"]["template"]["spec"]["containers"]
    cron = shlex.split((DEPLOY / "schedule" / "korcoref.cron").read_text().splitlines()[-1])[7:]
    parser = Parser()
    run.add_arguments(parser)
    for command, *arguments in (container["args"], cron):
        assert command == "run" and parser.parse_args(arguments).inputs
