"""`korcoref train gazetteer`."""

import argparse

from korcoref_pipelines.cli.train.options import add_training_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pages", nargs="+", help="JSON lines with title, description and length")
    add_training_options(parser)


def main(args: argparse.Namespace) -> None:
    from korcoref_core.files import read_json_lines
    from korcoref_models.model_folder import complete_folder
    from korcoref_models.training.gazetteer import build_gazetteer

    pages = (page for path in args.pages for page in read_json_lines(path, "title", "description"))
    build_gazetteer(pages).save(args.output)
    complete_folder(args.output, args.model)
