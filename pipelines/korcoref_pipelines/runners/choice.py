"""Which runner a job gets, and with which of Beam's options. Imports Beam only if it must."""

import argparse
import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NoReturn

from korcoref_core.errors import UsageError
from korcoref_pipelines.job.options import Job
from korcoref_pipelines.output.store import Store

if TYPE_CHECKING:
    from apache_beam.options.pipeline_options import PipelineOptions


@dataclass
class Runner:
    name: str = "DirectRunner"
    workers: int | None = None  # None: one to a core
    beam_args: list[str] = field(default_factory=list)
    runner_options: list[str] = field(default_factory=list)  # NAME=VALUE, known only to the job server
    accelerator: str = ""

    def __post_init__(self) -> None:
        given = _parse(self.beam_args) if self.beam_args else {}
        if self.is_local:
            self.workers = self.workers or given.get("direct_num_workers")
            return
        if self.workers:
            raise UsageError("--workers is for local runs: give a cluster --parallelism or --num_workers")
        from apache_beam.runners import create_runner

        try:
            create_runner(self.name)
        except (ValueError, ImportError, AttributeError) as error:
            raise UsageError(f"--runner {self.name}: {error}") from error

    @property
    def is_local(self) -> bool:
        return self._kind in ("direct", "fnapi")

    @property
    def _kind(self) -> str:
        return self.name.lower().removesuffix("runner")

    @property
    def only_describes(self) -> bool:
        """Whether `run` returns without running the job."""
        if self.is_local:
            return False
        from korcoref_pipelines.runners.cluster import is_described_only

        return is_described_only(self._options())

    def check_reach(self, locations: list[str]) -> None:
        """Dataflow's workers would take a local path for a path on their own disks."""
        if self._kind == "dataflow" and not _parse(self.beam_args).get("dry_run"):
            for location in locations:
                if Store(location).is_local:
                    raise UsageError(f"Dataflow's workers cannot reach {location}: give a gs:// URL")

    def run(self, job: Job) -> None:
        if self.is_local:
            from korcoref_pipelines.runners.local import run_locally

            run_locally(job, self.workers or _cores(), self.beam_args)
        else:
            from korcoref_pipelines.runners.cluster import run_on_cluster

            run_on_cluster(job, self._options(), self.accelerator)

    def _options(self) -> "PipelineOptions":
        from apache_beam.options.pipeline_options import PipelineOptions

        extra = [f"--{option}" for option in self.runner_options]
        return PipelineOptions([f"--runner={self.name}", *self.beam_args, *extra])


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _parse(beam_args: list[str]) -> dict[str, Any]:
    """The options that were given. Beam itself would ignore one that it does not know."""
    from apache_beam.options.pipeline_options import PipelineOptions, _BeamArgumentParser

    class Parser(_BeamArgumentParser):
        def error(self, message: str) -> NoReturn:
            raise UsageError(f"{message} (see --help)")

    parser = Parser(allow_abbrev=False, conflict_handler="resolve")
    for group in PipelineOptions.__subclasses__():
        group._add_argparse_args(parser)
    parsed: argparse.Namespace = parser.parse_args(beam_args)
    return {name: value for name, value in vars(parsed).items() if value != parser.get_default(name)}
