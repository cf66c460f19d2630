"""`korcoref run`: the main job."""

import argparse
import re
import sys
from itertools import islice
from pathlib import Path
from typing import Any

from korcoref_core.errors import KorcorefError, UsageError
from korcoref_pipelines.cli.job_options import add_job_options, run_and_summarise
from korcoref_pipelines.cli.resolved_text_options import add_resolved_text_options
from korcoref_pipelines.cli.settings_options import settings_from
from korcoref_pipelines.readers import add_read_options, read_options_from

SAMPLE = Path(__file__).parents[1] / "data" / "sample.jsonl"
_ERRORS_SHOWN = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help="files, folders, globs or fsspec URLs")
    parser.add_argument(
        "--sample", action="store_true", help="read the small sample that ships with korcoref"
    )
    add_job_options(parser)
    add_read_options(parser)
    add_resolved_text_options(parser)
    parser.add_argument("--prune", action="store_true", help="drop the rows of sources that are not named")
    parser.add_argument("--rebuild", action="store_true", help="resolve unchanged sources again too")
    parser.add_argument(
        "--max-errors",
        type=_error_limit,
        metavar="N|N%",
        help="exit with 1 if more records are rejected (default: the greater of 10 and 1%%, but never all)",
    )


def main(args: argparse.Namespace) -> None:
    from korcoref_pipelines.job.options import JobOptions

    inputs = args.inputs + [str(SAMPLE)] * args.sample
    if not inputs:
        raise UsageError("name an INPUT, or try --sample (see korcoref run --help)")
    options = JobOptions(
        settings_from(args), read_options_from(args), args.min_score if args.resolved_text else None
    )
    metrics = run_and_summarise(args, inputs, options, prune=args.prune, rebuild=args.rebuild)
    if metrics is None or not metrics["run"]["errors"]:
        return
    run = metrics["run"]
    _show_errors(args.output, run)
    if run["errors"] > allowed_errors(args.max_errors, run["records_read"]):
        raise KorcorefError(
            f"{run['errors']:,} of {run['records_read']:,} records were rejected, more than --max-errors "
            f"allows: see {args.output}/errors"
        )


def allowed_errors(limit: str | None, records: int) -> float:
    if limit is None:
        return min(max(10, records / 100), records - 1)
    return float(limit[:-1]) * records / 100 if limit.endswith("%") else int(limit)


def _error_limit(text: str) -> str:
    if not re.fullmatch(r"\d+|\d+(\.\d+)?%", text):
        raise argparse.ArgumentTypeError(f"expected a count or a percentage, not {text!r}")
    return text


def _show_errors(output: str, run: dict[str, Any]) -> None:
    from korcoref_pipelines.output.store import Store

    errors = Store(output) / "errors"
    # A shard that an earlier run wrote and this one trimmed has this run's name too.
    parts = (errors.read_table(name) for name in errors.names() if name.startswith(run["run_id"]))
    rows = (row for part in parts for row in part.to_pylist() if row["run_id"] == run["run_id"])
    for row in islice(rows, _ERRORS_SHOWN):
        print("Rejected: {source}, record {record}: {reason}".format(**row), file=sys.stderr)
