"""`korcoref train vectors`."""

import argparse

from korcoref_pipelines.cli.train.options import add_training_options
from korcoref_pipelines.cli.values import positive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_training_options(parser)
    parser.add_argument("--dimensions", type=positive, default=80)


def main(args: argparse.Namespace) -> None:
    from korcoref_models.model_folder import complete_folder
    from korcoref_models.training.vectors import extract_vectors

    extract_vectors(args.dimensions, args.seed).save(args.output)
    complete_folder(args.output, args.model)
