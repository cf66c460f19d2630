"""`korcoref train chunks`."""

import argparse
import json

from korcoref_pipelines.cli.train.options import add_training_options
from korcoref_pipelines.cli.values import positive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("treebanks", nargs="+", metavar="FILE", help="KLUE-DP or CoNLL-U trees")
    add_training_options(parser)
    parser.add_argument("--dev", nargs="+", default=[], metavar="FILE", help="CoNLL-C chunks to score")
    parser.add_argument("--epochs", type=positive, default=4)


def main(args: argparse.Namespace) -> None:
    from korcoref_core.chunk_corpus import read_chunk_corpus
    from korcoref_models.chunking.chunker import Chunker
    from korcoref_models.model_folder import complete_folder
    from korcoref_models.training.chunks import chunk_scores, train_chunker
    from korcoref_models.training.parsed_sentences import read_parsed

    dev = {path: read_chunk_corpus(path) for path in args.dev}
    parsed = [sentence for path in args.treebanks for sentence in read_parsed(path)]
    train_chunker(parsed, args.output, args.epochs, args.seed, args.device)
    complete_folder(args.output, args.model)
    for path, corpus in dev.items():
        print(json.dumps({"file": path, **chunk_scores(Chunker.load(args.output, args.device), corpus)}))
