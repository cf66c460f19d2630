"""Child processes that never outlive their parent."""

import multiprocessing
import os
import signal
import threading
from multiprocessing.process import BaseProcess


def follow_parent() -> None:
    """Makes this child leave Ctrl-C to its parent, and end as soon as the parent does."""
    parent = multiprocessing.parent_process()
    assert parent is not None

    def wait() -> None:
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


def cause_of_death(process: BaseProcess) -> str:
    process.join()
    status = process.exitcode or 0
    if status == -signal.SIGKILL:
        return "SIGKILL, perhaps for lack of memory"
    return signal.Signals(-status).name if status < 0 else f"exit status {status}"
