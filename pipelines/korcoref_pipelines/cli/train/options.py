"""Options that the training tasks share."""

import argparse

from korcoref_pipelines.cli.settings_options import add_settings_options


def add_training_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--output", required=True, metavar="DIR", help="the model folder to write")
    parser.add_argument("--seed", type=int, default=0)
    add_settings_options(parser, "model", "device")
