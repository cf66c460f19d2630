"""`korcoref train analysis`."""

import argparse
from pathlib import Path

from korcoref_pipelines.cli.train.options import add_training_options

_FILES = {
    "names": "JSON lines with text and entities, as [start, end, type]",
    "trees": "KLUE-DP or CoNLL-U files",
    "mentions": "coreference files that label every kind of entity",
    "characters": "coreference files that label only people",
    "text": "JSON lines of unlabelled text; with it a teacher is trained, which needs a GPU",
    "dev-names": "named entities to report on",
    "dev-trees": "trees to report on",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for kind, summary in _FILES.items():
        parser.add_argument(f"--{kind}", nargs="+", default=[], metavar="FILE", help=summary)
    add_training_options(parser)
    parser.add_argument("--work", required=True, type=Path, help="a folder for features and checkpoints")
    parser.add_argument("--pretraining-steps", type=int, default=7000)
    parser.add_argument("--label-steps", type=int, default=2000)
    parser.add_argument("--distillation-steps", type=int, default=8000)
    parser.add_argument("--batch-morphemes", type=int, default=8192)


def main(args: argparse.Namespace) -> None:
    from korcoref_models.model_folder import complete_folder
    from korcoref_models.training.analysis.recipe import Recipe, train_encoder

    recipe = Recipe(
        {kind: getattr(args, kind) for kind in _FILES if not kind.startswith("dev")},
        {"names": args.dev_names, "trees": args.dev_trees},
        args.work,
        args.model,
        args.device,
        args.seed,
        args.pretraining_steps,
        args.label_steps,
        args.distillation_steps,
        args.batch_morphemes,
    )
    train_encoder(recipe).save(args.output)
    complete_folder(args.output, args.model)
