"""Against a real S3 server on loopback: SeaweedFS's `weed`, from conda-forge."""

import json
import shutil
import socket
import subprocess
import time
import uuid
from pathlib import Path

import pytest

from korcoref_models.settings import SHIPPED_KB, SHIPPED_MODEL
from korcoref_pipelines.cli.run import SAMPLE

s3fs = pytest.importorskip("s3fs")
pytestmark = pytest.mark.skipif(not shutil.which("weed"), reason="SeaweedFS (weed) is not installed")
KEY, SECRET = "test-key", "test-secret"


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [listener.getsockname()[1] for listener in sockets]
    for listener in sockets:
        listener.close()
    return ports


@pytest.fixture(scope="module")
def endpoint(tmp_path_factory):
    home = tmp_path_factory.mktemp("s3")
    identity = {
        "name": "test",
        "credentials": [{"accessKey": KEY, "secretKey": SECRET}],
        "actions": ["Admin"],
    }
    (home / "s3.json").write_text(json.dumps({"identities": [identity]}))
    names = [f"{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names))))
    server = subprocess.Popen(
        ["weed", "server", "-ip=127.0.0.1", f"-dir={home}", "-s3", "-s3.config=s3.json", "-s3.port.iceberg=0"]
        + [
            "-master.telemetry=false",
            "-master.peers=none",
            "-master.volumeSizeLimitMB=128",
            "-volume.max=100",
        ]
        + [f"-{name}={port}" for name, port in ports.items()],
        cwd=home,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        deadline = time.monotonic() + 120
        while True:
            with socket.socket() as client:
                if client.connect_ex(("127.0.0.1", ports["s3.port"])) == 0:
                    break
            assert server.poll() is None and time.monotonic() < deadline
            time.sleep(0.1)
        yield f"http://127.0.0.1:{ports['s3.port']}"
    finally:
        server.kill()
        server.wait()


@pytest.fixture
def s3(endpoint, monkeypatch):
    """A client, and a new bucket. Commands started by the test get the same settings."""
    settings = {"ENDPOINT_URL": endpoint, "ACCESS_KEY_ID": KEY, "SECRET_ACCESS_KEY": SECRET}
    for name, value in {**settings, "DEFAULT_REGION": "us-east-1"}.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    client = s3fs.S3FileSystem(endpoint_url=endpoint, use_listings_cache=False, skip_instance_cache=True)
    bucket = uuid.uuid4().hex
    client.mkdir(bucket)
    return client, f"s3://{bucket}"


def test_everything_on_s3_gives_the_local_rows(site, s3, sample_run):
    client, bucket = s3
    client.put_file(SAMPLE, f"{bucket}/in/{SAMPLE.name}")
    for name, folder in {"model": SHIPPED_MODEL, "kb": SHIPPED_KB}.items():
        for path in Path(folder).glob("*.safetensors"):
            client.put_file(path, f"{bucket}/{name}/{path.name}")
    locations = ["--output", f"{bucket}/out", "--model", f"{bucket}/model", "--kb", f"{bucket}/kb"]
    site.command("run", f"{bucket}/in", *locations, "--workers", 1, toy=False)
    client.get(f"{bucket}/out/", str(site.output), recursive=True)
    aside = ["source", "doc_key"]
    assert site.tables(without=aside) == site.tables(sample_run, without=aside)


def test_accumulation_after_a_kill_with_the_output_inside_the_input(site, s3):
    client, bucket = s3
    command = ["run", bucket, "--output", f"{bucket}/out", "--workers", 2]
    client.pipe_file(f"{bucket}/out/notes.txt", b"theirs")
    for name in ("a.jsonl", "b.jsonl", "c.jsonl"):
        client.put_file(site.write_many(name, 9), f"{bucket}/{name}")
    site.command(*command)
    assert "Nothing new" in site.command(*command).stderr

    client.put_file(site.write_many("a.jsonl", 30, " SLOW"), f"{bucket}/a.jsonl")
    client.rm_file(f"{bucket}/c.jsonl")
    (site.inputs / "c.jsonl").unlink()
    killed = site.start(*command, "--prune")
    site.wait_for(lambda: len(site.seen()) > 27 + 15)
    killed.kill()
    killed.communicate()
    site.command(*command, "--prune")

    assert client.cat_file(f"{bucket}/out/notes.txt") == b"theirs"
    assert not client.glob(f"{bucket}/out/_work/**/*.*")
    client.get(f"{bucket}/out/", str(site.root / "copy"), recursive=True)
    site.command("--workers", 1)
    aside = ["source", "doc_key", "run_id", "salience"]
    assert site.tables(site.root / "copy", aside) == site.tables(without=aside)


def test_missing_credentials_are_one_line(site, s3, monkeypatch):
    site.write("a.jsonl", "서울")
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    stderr = site.command("run", site.inputs, "--output", f"{s3[1]}/out", status=1).stderr
    assert stderr.count("\n") == 1
