"""Runs the stages inside a Beam worker."""

import atexit
import gc
import os
import sys
import threading
from collections.abc import MutableMapping, Sequence
from functools import cache

from threadpoolctl import threadpool_limits

from korcoref_core.document import Document
from korcoref_core.errors import KorcorefError
from korcoref_models.settings import Settings
from korcoref_models.stages import load_step, run_stages, stages_for, without_collection

_TRIAL_TEXT = "김민수 교수는 서울에서 강연했다. 그는 내일 떠난다."
# A runner may give a process several threads, and they share one copy of the models.
_models_in_use = threading.Lock()


def stage_names(settings: Settings, on_gpu_workers: bool | None = None) -> tuple[str, ...]:
    """All the stages, or one side of the split between CPU and GPU workers."""
    return tuple(s.name for s in stages_for(settings) if on_gpu_workers in (None, s.on_gpu_workers))


def load_stages(names: tuple[str, ...], settings: Settings) -> None:
    """Loads the stages once per process. What would fail on every document fails here instead."""
    with _models_in_use:
        _load(names, settings)


@cache
@without_collection()
def _load(names: tuple[str, ...], settings: Settings) -> None:
    # oneDNN would keep a thousand compiled kernels, one for each shape of batch.
    for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(variable, "16")
    for name in names:
        try:
            load_step(name, settings)
        except KorcorefError:
            raise
        except Exception as error:
            raise KorcorefError(f"cannot load the {name} stage: {type(error).__name__}: {error}") from error
    # The runner supplies the parallelism, with one worker to a core.
    threadpool_limits(1)
    if "torch" in sys.modules:
        sys.modules["torch"].set_num_threads(1)
    _try_out(names, settings)
    gc.freeze()  # the libraries and models stay, so the collector need not scan them
    atexit.register(gc.unfreeze)  # or native libraries would report leaks


def _try_out(names: tuple[str, ...], settings: Settings) -> None:
    trial = Document(_TRIAL_TEXT)
    run_stages(stages_for(settings)[: stage_names(settings).index(names[-1]) + 1], settings, [trial])
    if trial.failure:
        raise KorcorefError(f"the {trial.failure.stage} stage cannot run: {trial.failure.reason}")


def run_named_stages(
    names: tuple[str, ...],
    settings: Settings,
    documents: Sequence[Document],
    seconds: MutableMapping[str, float] | None = None,
) -> None:
    stages = [stage for stage in stages_for(settings) if stage.name in names]
    with _models_in_use:
        sound = [document for document in documents if not document.failure]
        run_stages(stages, settings, sound, seconds)
        if any(document.failure for document in sound):
            _try_out(names, settings)  # a lost GPU fails every document, through no fault of theirs
