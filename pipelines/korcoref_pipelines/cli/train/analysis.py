"""`korcoref train analysis`."""

import argparse

from korcoref_pipelines.cli.train.options import add_training_options
from korcoref_pipelines.cli.values import positive

_FILES = {
    "names": "JSON lines with text and entities, as [start, end, type]",
    "trees": "KLUE-DP or CoNLL-U files",
    "mentions": "coreference files that label every kind of entity",
    "characters": "coreference files that label only people",
    "text": "JSON lines of unlabelled text, for self-training",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    dev = {"dev-names": "named entities to report on", "dev-trees": "trees to report on"}
    for kind, summary in (_FILES | dev).items():
        parser.add_argument(f"--{kind}", nargs="+", default=[], metavar="FILE", help=summary)
    add_training_options(parser)
    parser.add_argument(
        "--fine-tune", action="store_true", help="go on from the encoder of --model, with self-training"
    )
    parser.add_argument(
        "--hidden", type=positive, help="LSTM units; with --fine-tune, distil the model into so many"
    )
    parser.add_argument("--steps", type=positive, default=5000)


def main(args: argparse.Namespace) -> None:
    from korcoref_models.training.analysis.recipe import train_encoder

    train_encoder(
        {kind: getattr(args, kind) for kind in _FILES},
        {"names": args.dev_names, "trees": args.dev_trees},
        model=args.model,
        output=args.output,
        fine_tune=args.fine_tune,
        hidden=args.hidden,
        steps=args.steps,
        seed=args.seed,
        device=args.device,
    )
