"""`korcoref train linker`."""

import argparse
from dataclasses import fields

from korcoref_pipelines.cli.train.options import add_training_options
from korcoref_pipelines.cli.values import positive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "links",
        nargs="+",
        metavar="LINKS",
        help='{"id", "text", "links": [{"start", "end", "target"}]} lines; every fifth page is held out',
    )
    parser.add_argument("--kb", required=True, metavar="DIR", help="a knowledge base with the links' targets")
    parser.add_argument("--compact-kb", metavar="DIR", help="a cut of it, from `kb build --max-pages`")
    parser.add_argument(
        "--articles", nargs="+", default=(), metavar="FILE", help='its pages, as {"id", "text"} lines'
    )
    parser.add_argument("--news", nargs="+", default=(), metavar="FILE", help="sentences with named entities")
    parser.add_argument(
        "--paper-model", type=int, choices=(1, 2, 3, 4), default=4, help="the network to build on"
    )
    parser.add_argument("--vector-steps", type=positive, default=1500, metavar="N")
    parser.add_argument("--epochs", type=positive, default=12, metavar="N")
    add_training_options(parser)


def main(args: argparse.Namespace) -> None:
    from korcoref_models.training.link_recipe import LinkRecipe

    LinkRecipe(**{field.name: getattr(args, field.name) for field in fields(LinkRecipe)}).train(args.output)
