"""`korcoref evaluate`: the job on labelled documents, with its scores."""

import argparse
from collections.abc import Iterator
from typing import Any

from korcoref_core.scoring import MATCHES, METRICS
from korcoref_pipelines.cli.job_options import add_job_options, run_and_summarise
from korcoref_pipelines.cli.settings_options import settings_from

_CONLL_METRICS = ("muc", "bcub", "ceafe")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", nargs="+", metavar="GOLD", help="JSON lines, CorefUD or CoNLL-2012")
    add_job_options(parser)
    parser.add_argument(
        "--match", choices=MATCHES, default="head", help="how mentions are paired (default: %(default)s)"
    )
    parser.add_argument("--keep-singletons", action="store_true", help="score entities of one mention too")
    parser.add_argument(
        "--gold-mentions", action="store_true", help="link the labelled mentions, finding none"
    )
    parser.add_argument("--only-human", action="store_true", help="score only the entities found to be human")


def main(args: argparse.Namespace) -> None:
    from korcoref_pipelines.job.options import Evaluation, JobOptions

    evaluation = Evaluation(args.match, args.keep_singletons, args.only_human, args.gold_mentions)
    options = JobOptions(settings_from(args), evaluation=evaluation)
    # Scores describe exactly the named files under today's code, so nothing stored is reused.
    if metrics := run_and_summarise(args, args.gold, options, prune=True, rebuild=True):
        print("\n".join(_tables(metrics)))


def _tables(metrics: dict[str, Any]) -> Iterator[str]:
    scores, evaluation = metrics["scores"], metrics["evaluation"]
    yield _row(f"By metric, {evaluation['match']} match", "recall", "precision", "F1")
    for metric, title in METRICS.items():
        yield _row(title, *scores[metric].values())
    yield _row("CoNLL", "", "", scores["conll"])
    yield "95% interval of CoNLL: {:.2%} to {:.2%}".format(*evaluation["conll_interval"])

    titles = [*(METRICS[metric] for metric in _CONLL_METRICS), "CoNLL"]
    yield "\n" + _row("By boundary", *titles, "mentions")
    for match, at_match in evaluation["by_match"].items():
        yield _row(match, *_f1s(at_match), at_match["mentions"]["f1"])

    yield "\n" + _row("By sieve, cumulative", *titles, "links", "precision")
    for sieve in evaluation["by_sieve"]:
        yield _row(f"+ {sieve['sieve']}", *_f1s(sieve), sieve["links"], sieve["link_precision"])


def _f1s(scores: dict[str, Any]) -> list[float]:
    return [*(scores[metric]["f1"] for metric in _CONLL_METRICS), scores["conll"]]


def _row(title: str, *cells: str | float | None) -> str:
    texts = (f"{cell:.2%}" if isinstance(cell, float) else "-" if cell is None else cell for cell in cells)
    return f"{title:26}" + "".join(f"{text:>10}" for text in texts)
