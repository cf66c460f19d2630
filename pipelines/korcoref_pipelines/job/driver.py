"""One run from start to end: lock, replay, plan, and hand the graph to a runner."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from korcoref_core.errors import KorcorefError, UsageError
from korcoref_pipelines.job.commit import record_idle_run
from korcoref_pipelines.job.fingerprint import ingredients
from korcoref_pipelines.job.options import JobOptions
from korcoref_pipelines.job.planning import plan_run
from korcoref_pipelines.output.journal import WORK, replay
from korcoref_pipelines.output.lock import locked
from korcoref_pipelines.output.manifest import METRICS, is_committed, read_manifest
from korcoref_pipelines.output.store import Store
from korcoref_pipelines.readers import find_sources
from korcoref_pipelines.runners.choice import Runner
from korcoref_pipelines.runners.failures import is_from_storage_client


def run_job(
    inputs: Sequence[str],
    output: str,
    options: JobOptions,
    runner: Runner,
    *,
    prune: bool = False,
    rebuild: bool = False,
) -> dict[str, Any] | None:
    """Brings the folder up to date and returns its metrics, or None if the runner only described the job."""
    if not output:  # an unset shell variable, which would mean the working directory
        raise UsageError("--output is empty")
    try:
        return _run_job(inputs, Store(output), options, runner, prune, rebuild)
    except Exception as error:
        if is_from_storage_client(error):
            raise KorcorefError(f"cannot use the object store: {error}") from error
        raise


def _run_job(
    inputs: Sequence[str], folder: Store, options: JobOptions, runner: Runner, prune: bool, rebuild: bool
) -> dict[str, Any] | None:
    files = {name: getattr(options.settings, name) for name in ("model", "kb", "dictionary")}
    # A worker may have another working directory.
    files = {name: Store(path).url for name, path in files.items() if path not in (None, "none")}
    options = replace(options, settings=replace(options.settings, **files))
    runner.check_reach([*inputs, folder.url])
    sources = find_sources(inputs, exclude=folder.url)
    fingerprint_of = ingredients(options)
    options.check()
    with locked(folder):
        replayed = replay(folder)
        job, plan = plan_run(folder, sources, options, fingerprint_of, prune=prune, rebuild=rebuild)
        if plan.groups or plan.dropped or runner.only_describes:
            if options.evaluation:  # what an interrupted run scored may be yesterday's code
                folder.delete_folder(WORK)
            plan.save(job)
            runner.run(job)
            if runner.only_describes:
                return None
            if not is_committed(folder, job.run_id):
                raise KorcorefError(f"the job ended without a commit: can its workers reach {folder.url}?")
        elif not replayed and (manifest := read_manifest(folder)):
            record_idle_run(job, plan, manifest)
        return folder.read_json(METRICS)
