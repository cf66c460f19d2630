"""Recovers a worker's own error from what Beam makes of it."""

import re
import traceback

from korcoref_core.errors import KorcorefError, UsageError

_STEP = re.compile(r" \[while running '.*")
# Beam rebuilds some errors as a RuntimeError, and a cluster returns them as text inside a stack trace.
_EXPECTED = re.compile(
    r"\b(?:korcoref_core\.errors\.(\w+)|OSError|PermissionError|FileNotFoundError|MemoryError): (.*)"
)


def failure_of(error: BaseException) -> Exception:
    """A one-line error if the cause is the user's to fix. Anything else is a bug, and keeps its traceback."""
    text = "".join(traceback.format_exception(error))
    if isinstance(error, KorcorefError | OSError):
        kind, message = type(error).__name__, str(error)
    elif found := _EXPECTED.findall(str(error)):
        kind, message = found[-1]
    else:
        return KorcorefError(f"the job failed:\n{text.rstrip()}")
    return (UsageError if kind == "UsageError" else KorcorefError)(_STEP.sub("", message))
