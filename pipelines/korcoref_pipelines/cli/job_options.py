"""The options and the closing summary that `run` and `evaluate` share."""

import argparse
import logging
import signal
import sys
from typing import TYPE_CHECKING, Any

from korcoref_pipelines.cli.settings_options import add_settings_options
from korcoref_pipelines.cli.values import positive

if TYPE_CHECKING:
    from korcoref_pipelines.job.options import JobOptions


def add_job_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--output", required=True, metavar="DIR", help="a folder or URL for the tables")
    parser.add_argument("--workers", type=positive, metavar="N", help="local processes (default: all cores)")
    add_settings_options(parser)
    beam = parser.add_argument_group("Beam", "Beam's own options go after the inputs.")
    beam.add_argument(
        "--runner", default="DirectRunner", help="FlinkRunner, DataflowRunner, ... (default: this machine)"
    )
    beam.add_argument(
        "--runner-option",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="an option that only the runner's job server knows",
    )
    beam.add_argument(
        "--accelerator",
        default="type:nvidia-l4;count:1;install-nvidia-driver",
        metavar="HINT",
        help="the resource hint for a cluster's GPU workers, with --device cuda (default: %(default)s)",
    )
    parser.set_defaults(beam_args=[])


def run_and_summarise(
    args: argparse.Namespace, inputs: list[str], options: "JobOptions", *, prune: bool, rebuild: bool
) -> dict[str, Any] | None:
    """The folder's metrics, or None if the runner only described the job."""
    from korcoref_pipelines.job.driver import run_job
    from korcoref_pipelines.runners.choice import Runner

    logging.getLogger("apache_beam").setLevel(logging.ERROR)
    logging.getLogger().addFilter(lambda record: record.levelno >= logging.ERROR)  # Beam logs there too
    runner = Runner(args.runner, args.workers, args.beam_args, args.runner_option, args.accelerator)
    if not runner.is_local:  # a scheduler's SIGTERM must cancel the job, as Ctrl-C does
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    metrics = run_job(inputs, args.output, options, runner, prune=prune, rebuild=rebuild)
    print(_summary(metrics, args.output) if metrics else "The job was described, not run.", file=sys.stderr)
    return metrics


def _summary(metrics: dict[str, Any], output: str) -> str:
    run, folder = metrics["run"], metrics["folder"]
    sources = "{sources_read:,} read, {sources_skipped:,} unchanged, {sources_pruned:,} pruned".format(**run)
    done = (
        "Run {run_id} resolved {documents:,} documents ({words:,} words) into {entities:,} entities and "
        "{mentions:,} mentions in {wall_seconds:.1f} s, and rejected {errors:,} records."
    )
    held = "{documents:,} documents, {errors:,} rejected records and {catalog:,} catalog entries"
    opening = done.format(**run) if run["run_id"] else "Nothing new."
    return f"{opening}\nSources: {sources}. {output} holds {held.format(**folder)}."
