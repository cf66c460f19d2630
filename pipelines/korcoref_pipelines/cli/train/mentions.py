"""`korcoref train mentions`."""

import argparse
import json
from typing import Any

from korcoref_core.errors import UsageError
from korcoref_models.mention_tagging.architectures import ARCHITECTURES, DEFAULT_ARCHITECTURE
from korcoref_pipelines.cli.settings_options import settings_from
from korcoref_pipelines.cli.train.options import add_training_options
from korcoref_pipelines.cli.values import positive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="documents that label every kind of mention")
    add_training_options(parser)
    files: dict[str, Any] = {"nargs": "+", "default": [], "metavar": "FILE"}
    parser.add_argument("--characters", **files, help="documents that label only people")
    parser.add_argument("--dev", **files, help="documents to score, which are kept out of training")
    parser.add_argument(
        "--hold-out", type=positive, metavar="N", help="move every Nth document of FILE to --dev"
    )
    parser.add_argument("--architecture", choices=ARCHITECTURES, help=f"(default: {DEFAULT_ARCHITECTURE})")
    parser.add_argument("--hidden", type=positive, help="units in the hidden layer (default: the thesis's)")
    parser.add_argument("--no-guide", action="store_true", help="hide the rules' mentions from the tagger")
    parser.add_argument("--fine-tune", action="store_true", help="start from the tagger of --model")
    parser.add_argument("--epochs", type=positive, default=15)


def main(args: argparse.Namespace) -> None:
    from korcoref_models.training.labelled import read_keys, without_texts_of
    from korcoref_models.training.mentions.recipe import Recipe, train_tagger

    if args.fine_tune and (args.architecture or args.hidden or args.no_guide):
        raise UsageError(
            "--fine-tune keeps the model's network: drop --architecture, --hidden and --no-guide"
        )
    if args.hold_out == 1:
        raise UsageError("--hold-out must be at least 2")

    labelled, characters, dev = map(read_keys, (args.files, args.characters, args.dev))
    if args.hold_out:
        if len(labelled) < args.hold_out:
            raise UsageError(f"--hold-out {args.hold_out} needs that many documents, not {len(labelled)}")
        dev += labelled[args.hold_out - 1 :: args.hold_out]
    labelled, characters = (without_texts_of(dev, keys) for keys in (labelled, characters))
    if not any(key.clusters for key in labelled):
        raise UsageError("every labelled training document is also a dev document")

    architecture = args.architecture or DEFAULT_ARCHITECTURE
    hidden = args.hidden or ARCHITECTURES[architecture].hidden
    recipe = Recipe(architecture, hidden, not args.no_guide, args.fine_tune, args.epochs, args.seed)
    scores = train_tagger(recipe, settings_from(args), labelled, characters, dev, args.output)
    if dev:
        print(json.dumps({"documents": len(dev), **scores}))
