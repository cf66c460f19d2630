"""Runs the job on this machine, and starts it again from its finished shards when a process dies."""

import gc
import multiprocessing
import os
import sys
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, cast

from tqdm import tqdm

from korcoref_core.errors import KorcorefError
from korcoref_pipelines.job import progress
from korcoref_pipelines.job.options import Job
from korcoref_pipelines.output.journal import replay
from korcoref_pipelines.output.manifest import is_committed
from korcoref_pipelines.processes import cause_of_death
from korcoref_pipelines.runners.local_processes import FAILED, FINISHED, run_graph, run_worker

_MOST_DEATHS_IN_A_ROW = 4


def run_locally(job: Job, workers: int, beam_args: Sequence[str] = ()) -> None:
    # Before the workers import torch, so that they start no threads they would not use.
    os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    tqdm.monitor_interval = 0  # no thread in a process that forks
    deaths = 0
    with tqdm(unit="char", unit_scale=True, leave=False, disable=None, smoothing=0.1) as bar:
        while True:
            bar.reset(total=0)
            cause, advanced = _attempt(job, workers, beam_args, bar)
            replay(job.folder)
            if cause is None or is_committed(job.folder, job.run_id):
                return
            deaths = 1 if advanced else deaths + 1
            if deaths == _MOST_DEATHS_IN_A_ROW:
                raise KorcorefError(
                    f"a worker died {deaths} times in a row ({cause}); finished shards are kept"
                )
            bar.write(f"korcoref: a worker died ({cause}); resuming", file=sys.stderr)


def _attempt(job: Job, workers: int, beam_args: Sequence[str], bar: tqdm) -> tuple[str | None, bool]:
    """Why a process died, if one did, and whether any shard was started or finished."""
    context = multiprocessing.get_context("fork")
    children: dict[Connection, BaseProcess] = {}

    def start(target: Callable[..., None], *arguments: Any) -> None:
        events, childs_end = context.Pipe(duplex=False)
        child = context.Process(target=target, args=(childs_end, *arguments))
        child.start()
        children[events] = child
        childs_end.close()

    # A child must not collect what it inherits: that would copy its pages, and close our connections.
    gc.freeze()
    advanced = False
    try:
        orders = [context.Pipe(duplex=False) for _ in range(workers if workers > 1 else 0)]
        for receiver, _ in orders:
            start(run_worker, receiver)
        start(run_graph, job, beam_args, [sender for _, sender in orders])
        while True:
            for events in cast(list[Connection], wait(list(children))):
                try:
                    event, value = events.recv()
                except EOFError:
                    return cause_of_death(children[events]), advanced
                if event == FINISHED:
                    return None, advanced
                if event == FAILED:
                    raise value
                if event == progress.FOUND:
                    bar.total = (bar.total or 0) + value
                    bar.update(0)
                elif event == progress.DONE:
                    bar.update(value)
                # A shard is started twice at most before it is isolated, so this cannot go on for ever.
                advanced |= event != progress.FOUND and value > 0
    finally:
        # The runner goes first, so that it has no time to complain about its workers.
        for child in reversed(children.values()):
            child.kill()
        for child in children.values():
            child.join()
