"""Submits the job to one of Beam's cluster runners, which owns scheduling and retries."""

import apache_beam as beam
from apache_beam.options.pipeline_options import GoogleCloudOptions, PipelineOptions, TestOptions

from korcoref_core.errors import KorcorefError, UsageError
from korcoref_pipelines.job.graph import add_job
from korcoref_pipelines.job.options import Job
from korcoref_pipelines.runners.failures import failure_of


def is_described_only(options: PipelineOptions) -> bool:
    """Whether the runner only writes the graph down: a dry run, or the launch of a template."""
    return bool(options.view_as(TestOptions).dry_run or options.view_as(GoogleCloudOptions).template_location)


def run_on_cluster(job: Job, options: PipelineOptions, accelerator: str) -> None:
    """Waits for the job, and cancels it on Ctrl-C. GPU workers get the `accelerator` hint."""
    try:
        pipeline = beam.Pipeline(options=options)
    except (ValueError, ImportError) as error:
        raise UsageError(" ".join(str(error).split())) from error
    add_job(pipeline, job, accelerator=None if job.options.settings.device == "cpu" else accelerator)
    try:
        result = pipeline.run()
        if is_described_only(options):
            return
        try:
            state = result.wait_until_finish()
        except KeyboardInterrupt:
            result.cancel()
            raise
    except Exception as error:
        raise failure_of(error) from error
    if state != "DONE":
        raise KorcorefError(f"the job ended in state {state}")
