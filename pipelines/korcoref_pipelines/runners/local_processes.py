"""The child processes of a local run: one runs Beam's FnApiRunner, and the others are its workers.

Beam's own subprocess workers start through a shell, import Beam again, and report errors late; and its
servers listen on every interface. So the workers are forked beforehand, and a handler hands them to Beam.
"""

import logging
import os
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, NoReturn

import apache_beam as beam
import pyarrow
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.portability import python_urns
from apache_beam.runners.portability.fn_api_runner import FnApiRunner, worker_handlers
from apache_beam.runners.worker.sdk_worker import SdkHarness
from grpc import RpcError
from grpc import _server as grpc_server

from korcoref_pipelines.job import progress
from korcoref_pipelines.job.graph import add_job
from korcoref_pipelines.job.options import Job
from korcoref_pipelines.processes import follow_parent
from korcoref_pipelines.runners.failures import failure_of

FINISHED, FAILED = "finished", "failed"
_LOOPBACK = "127.0.0.1"


def run_graph(events: Connection, job: Job, beam_args: Sequence[str], workers: list[Connection]) -> None:
    """With no `workers`, this process runs the stages itself and opens no port."""
    _become_child(events)
    try:
        if workers:
            _use_forked_workers(list(workers))
        options = PipelineOptions(
            list(beam_args),
            direct_num_workers=len(workers) or 1,
            direct_running_mode="multi_processing" if workers else "in_memory",
        )
        pipeline = beam.Pipeline(FnApiRunner(), options)
        add_job(pipeline, job, local_workers=len(workers) or 1)
        pipeline.run()
    except Exception as error:
        _end(events, FAILED, failure_of(error))
    _end(events, FINISHED, None)


def run_worker(events: Connection, orders: Connection) -> None:
    class Harness(SdkHarness):
        def _execute(self, task: Callable[[], Any], request: Any) -> None:
            def reporting_task() -> Any:
                try:
                    return task()
                except Exception as error:
                    _end(events, FAILED, failure_of(error))

            super()._execute(reporting_task, request)

    _become_child(events)
    address, worker_id = orders.recv()
    with suppress(RpcError):  # the runner has died, which the parent sees for itself
        Harness(address, worker_id=worker_id).run()
    orders.recv()  # the parent takes any exit for a death, and ends this process itself


def _become_child(events: Connection) -> None:
    follow_parent()
    pyarrow.set_memory_pool(pyarrow.system_memory_pool())  # reuses what the stages have freed
    logging.getLogger("apache_beam").setLevel(logging.CRITICAL)  # errors reach the parent as events
    threading.excepthook = lambda _: None  # Beam's threads only echo the death of another process
    os.environ["no_grpc_proxy"] = _LOOPBACK  # noqa: SIM112 (gRPC's spelling)
    progress.listeners.append(lambda *event: events.send(event))


def _end(events: Connection, outcome: str, error: Exception | None) -> NoReturn:
    events.send((outcome, error))
    sys.stderr.flush()
    os._exit(0)


def listen_on_loopback() -> None:
    """Gives each of this process's gRPC servers a free loopback port, whatever address it asks for."""
    listen = grpc_server._Server.add_insecure_port
    grpc_server._Server.add_insecure_port = lambda server, address: listen(server, f"{_LOOPBACK}:0")


def _use_forked_workers(idle: list[Connection]) -> None:
    listen_on_loopback()

    @worker_handlers.WorkerHandler.register_environment(python_urns.SUBPROCESS_SDK, bytes)
    class ForkedWorkerHandler(worker_handlers.GrpcWorkerHandler):
        def __init__(self, command: bytes, *arguments: Any) -> None:
            super().__init__(*arguments)

        def host_from_worker(self) -> str:
            return _LOOPBACK

        def start_worker(self) -> None:
            idle.pop().send((self.control_address, self.worker_id))

        def stop_worker(self) -> None:
            pass
