"""Runs the stages in a child process, to find a document that kills its worker.

The worker watches the child die, so it knows the document at fault. A mark left on disk would also be left
by a power cut or a cancelled job, and would blame a sound document.
"""

import multiprocessing
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from korcoref_core.document import Failure
from korcoref_core.errors import KorcorefError
from korcoref_models.settings import Settings
from korcoref_pipelines.job.spool import Batch
from korcoref_pipelines.job.summaries import add_to
from korcoref_pipelines.processes import cause_of_death, follow_parent
from korcoref_pipelines.worker_stages import load_stages, run_named_stages


class IsolatedStages:
    def __init__(self, names: tuple[str, ...], settings: Settings) -> None:
        self._names, self._settings = names, settings
        self._child: tuple[BaseProcess, Connection] | None = None

    def __call__(self, batch: Batch, seconds: dict[str, float]) -> Batch:
        """The batch after the stages. If it kills the child, it is run again a document at a time."""
        process, connection = self._child or self._start()
        try:
            connection.send(batch)
            batch, spent = connection.recv()
        except (EOFError, ConnectionError):
            self._child = None
            cause = cause_of_death(process)
            if len(batch) > 1:
                return [document if document.failure else self([document], seconds)[0] for document in batch]
            batch[0].failure = Failure("crash", f"the document killed its worker ({cause})")
            return batch
        add_to(seconds, spent)
        return batch

    def close(self) -> None:
        if self._child:
            self._child[0].kill()
            self._child[0].join()

    def _start(self) -> tuple[BaseProcess, Connection]:
        context = multiprocessing.get_context("spawn")  # gRPC's threads make a fork unsafe
        connection, childs_end = context.Pipe()
        process = context.Process(target=_serve, args=(childs_end, self._names, self._settings))
        process.start()
        childs_end.close()
        try:
            error = connection.recv()
        except EOFError:
            error = KorcorefError(f"a worker died while it loaded the models ({cause_of_death(process)})")
        if error:
            raise error
        self._child = process, connection
        return self._child


def _serve(connection: Connection, names: tuple[str, ...], settings: Settings) -> None:
    follow_parent()
    try:
        load_stages(names, settings)
    except KorcorefError as error:
        connection.send(error)
        return
    connection.send(None)
    while True:
        batch, seconds = connection.recv(), {}  # type: Batch, dict[str, float]
        run_named_stages(names, settings, batch, seconds)
        connection.send((batch, seconds))
