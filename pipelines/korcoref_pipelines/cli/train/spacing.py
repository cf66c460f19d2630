"""`korcoref train spacing`."""

import argparse
import json

from korcoref_pipelines.cli.train.options import add_training_options
from korcoref_pipelines.cli.values import positive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpora",
        nargs="+",
        metavar="FILE",
        help="well-spaced text, JSON lines or treebanks; the model follows the conventions of the first",
    )
    add_training_options(parser)
    parser.add_argument("--pool", nargs="+", default=[], metavar="FILE", help="plentiful text to select from")
    parser.add_argument(
        "--pool-characters", type=positive, default=10_700_000, help="how much of it to select"
    )
    parser.add_argument(
        "--repeats", type=positive, default=2, help="passes over FILEs for each over the pool"
    )
    parser.add_argument(
        "--dev", nargs="+", default=[], metavar="FILE", help="kept out of training, and scored"
    )
    parser.add_argument(
        "--architecture", choices=["crf", "bilstm-crf", "lexicon-bilstm-crf"], default="lexicon-bilstm-crf"
    )
    parser.add_argument("--hidden", type=positive, default=128, help="LSTM units in each direction")
    parser.add_argument("--layers", type=positive, default=1)
    parser.add_argument("--dropout", type=float, default=0.2)
    parser.add_argument("--steps", type=positive, default=6000)
    parser.add_argument("--batch-characters", type=positive, default=8000)


def main(args: argparse.Namespace) -> None:
    from dataclasses import fields

    from korcoref_models.model_folder import complete_folder
    from korcoref_models.spacing.tagging import load_tagger
    from korcoref_models.training.spacing import Recipe, confusion, train_spacing
    from korcoref_models.training.spacing_corpus import most_alike, read_sentences, without

    dev = {path: read_sentences(path) for path in args.dev}
    held_out = [sentence for sentences in dev.values() for sentence in sentences]
    corpora = [(without(read_sentences(path), held_out), args.repeats) for path in args.corpora]
    if args.pool:
        pool = without(dict.fromkeys(line for path in args.pool for line in read_sentences(path)), held_out)
        examples = [sentence for sentences, _ in corpora for sentence in sentences]
        corpora.append((most_alike(pool, examples, args.pool_characters), 1))

    recipe = Recipe(**{field.name: getattr(args, field.name) for field in fields(Recipe)})
    train_spacing(corpora, recipe, args.output, args.model, args.device)
    complete_folder(args.output, args.model)
    for path, sentences in dev.items():
        (ii, ib), (bi, bb) = confusion(load_tagger(args.output, args.device), sentences)
        counts = {"B_as_B": bb, "B_as_I": bi, "I_as_B": ib, "I_as_I": ii}
        print(json.dumps({"file": path, "accuracy": (ii + bb) / sum(counts.values()), **counts}))
