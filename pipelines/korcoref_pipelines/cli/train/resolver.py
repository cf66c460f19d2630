"""`korcoref train resolver`."""

import argparse
import json
from typing import Any

from korcoref_core.errors import UsageError
from korcoref_models.settings import CHOICES
from korcoref_pipelines.cli.settings_options import add_settings_options, settings_from
from korcoref_pipelines.cli.train.options import add_training_options
from korcoref_pipelines.cli.values import positive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="documents that label every kind of entity")
    add_training_options(parser)
    neural = [name for name in CHOICES["resolver"] if name != "rules"]
    parser.add_argument("--resolver", choices=neural, default="ranker", help="(default: %(default)s)")
    add_settings_options(parser, "mentions")
    files: dict[str, Any] = {"nargs": "+", "default": [], "metavar": "FILE"}
    parser.add_argument("--characters", **files, help="documents that label only people")
    parser.add_argument("--dev", **files, help="documents to score, which are kept out of training")
    parser.add_argument("--dev-characters", **files, help="the same, labelling only people")
    parser.add_argument("--fine-tune", action="store_true", help="start from the resolver of --model")
    parser.add_argument("--steps", type=positive, default=1000)
    parser.add_argument(
        "--threshold", type=float, help="the probability that makes a link (default: the best on dev)"
    )


def main(args: argparse.Namespace) -> None:
    from korcoref_models.training.coreference.recipe import Corpora, Recipe, train_resolver
    from korcoref_models.training.labelled import read_keys, without_texts_of

    if args.threshold is not None and not 0 < args.threshold < 1:
        raise UsageError("--threshold must lie between 0 and 1")
    dev = Corpora(read_keys(args.dev), read_keys(args.dev_characters))
    held_out = [*dev.complete, *dev.characters]
    training = Corpora(*(without_texts_of(held_out, read_keys(f)) for f in (args.files, args.characters)))
    if not any(training):
        raise UsageError("name a labelled FILE, or --characters, with documents that are not in --dev")
    recipe = Recipe(args.steps, args.seed, args.fine_tune, args.threshold)
    print(json.dumps(train_resolver(recipe, settings_from(args), training, dev, args.output)))
