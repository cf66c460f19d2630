"""`korcoref train stack-pointer`."""

import argparse
import json

from korcoref_core.errors import UsageError
from korcoref_pipelines.cli.train.options import add_training_options
from korcoref_pipelines.cli.values import positive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("treebanks", nargs="+", metavar="FILE", help="trees with Sejong labels")
    add_training_options(parser)
    parser.add_argument("--parser", choices=["stack-pointer", "chunk-stack-pointer"], default="stack-pointer")
    parser.add_argument(
        "--text",
        nargs="+",
        default=[],
        metavar="FILE",
        help="more sentences, for the default parser to label",
    )
    parser.add_argument("--max-sentences", type=positive, default=25_000, help="of each --text file")
    parser.add_argument(
        "--dev", nargs="+", default=[], metavar="FILE", help="kept out of training, and scored"
    )
    parser.add_argument("--steps", type=positive, default=2000)
    parser.add_argument("--batch-sentences", type=positive, default=64)


def main(args: argparse.Namespace) -> None:
    from korcoref_models.model_folder import complete_folder
    from korcoref_models.stack_pointer.evaluation import attachment_scores
    from korcoref_models.stack_pointer.parser import StackPointerParser
    from korcoref_models.training.parsed_sentences import parse_with_default, read_parsed
    from korcoref_models.training.spacing_corpus import read_sentences
    from korcoref_models.training.stack_pointer import train_stack_pointer

    dev = [sentence for path in args.dev for sentence in read_parsed(path)]
    parsed = []
    for path in args.treebanks:
        parsed += read_parsed(path)
        if not parsed[-1].arcs.labels[-1].isupper():
            raise UsageError(f"{path} lacks Sejong labels: give it as --text")
    for path in args.text:
        parsed += parse_with_default(read_sentences(path)[: args.max_sentences], args.model, args.device)
    held_out = {"".join(sentence.forms) for sentence, _ in dev}
    parsed = [item for item in parsed if "".join(item.sentence.forms) not in held_out]
    if not parsed:
        raise UsageError("every training sentence is also in --dev")

    options = {name: getattr(args, name) for name in ("steps", "batch_sentences", "seed", "model", "device")}
    train_stack_pointer(parsed, args.parser, args.output, **options)
    complete_folder(args.output, args.model)
    if dev:
        trained = StackPointerParser.load(args.output, args.device, args.parser)
        print(json.dumps({"sentences": len(dev), **attachment_scores(trained, dev)}))
