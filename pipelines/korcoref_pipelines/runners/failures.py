"""Recovers a worker's own error from what Beam makes of it."""

import re
import traceback

from korcoref_core.errors import KorcorefError, UsageError

# These raise errors of their own, not OSError, when credentials or the network fail.
_STORAGE_CLIENTS = ("aiohttp", "azure", "botocore", "gcsfs", "google.auth")
_STEP = re.compile(r" \[while running '.*")
# Beam rebuilds some errors as a RuntimeError, and a cluster returns them as text inside a stack trace.
_EXPECTED = re.compile(
    r"\bkorcoref_core\.errors\.(\w+): (.*)"
    rf"|(\[Errno \d+\] .*|\b(?:{'|'.join(_STORAGE_CLIENTS)})\.[\w.]+Error: .*)"
)


def is_from_storage_client(error: BaseException) -> bool:
    return type(error).__module__.startswith(_STORAGE_CLIENTS)


def failure_of(error: BaseException) -> Exception:
    """A one-line error if the cause is the user's to fix. Anything else is a bug, and keeps its traceback."""
    if isinstance(error, KorcorefError | OSError) or is_from_storage_client(error):
        kind, message = type(error).__name__, str(error)
    elif found := _EXPECTED.findall(str(error)):
        kind, message = found[-1][0], "".join(found[-1][1:])
    else:
        return KorcorefError("the job failed:\n" + "".join(traceback.format_exception(error)).rstrip())
    return (UsageError if kind == "UsageError" else KorcorefError)(_STEP.sub("", message))
