"""The options for resolved text, shared by `run` and `resolve`."""

import argparse

from korcoref_core.resolved_text import DEFAULT_MIN_SCORE


def add_resolved_text_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--resolved-text", action="store_true", help="add the text with names in place of pronouns"
    )
    parser.add_argument(
        "--min-score",
        type=float,
        default=DEFAULT_MIN_SCORE,
        metavar="SCORE",
        help="the weakest link that --resolved-text rewrites (default: %(default)s)",
    )
