"""Keeps a second run out of a local folder."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from korcoref_core.errors import KorcorefError, UsageError
from korcoref_pipelines.output.store import Store

# The workers of a run that was just killed hold its lock for a moment more.
_PATIENCE_SECONDS = 2.0


@contextmanager
def locked(folder: Store) -> Iterator[None]:
    """Holds a lock that the kernel drops when the run's processes end. Object stores have none."""
    if not folder.is_local:
        yield
        return
    try:
        os.makedirs(folder.root, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot make the folder {folder.root}: {error.strerror}") from error
    descriptor = os.open(folder.root, os.O_RDONLY)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    try:
        while not _try_lock(descriptor):
            if time.monotonic() > deadline:
                raise KorcorefError(f"{folder.root} is in use by another run")
            time.sleep(0.05)
        yield
    finally:
        os.close(descriptor)


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
