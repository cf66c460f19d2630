"""`korcoref score`: scores one labelled file against another."""

import argparse
import json
import posixpath

from korcoref_core.errors import InputError
from korcoref_core.labelled import read_labelled, write_corefud
from korcoref_core.scoring import MATCHES, Scores, bootstrap_interval, paired, score_document


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("key", metavar="KEY", help="the gold labels: JSON lines, CorefUD or CoNLL-2012")
    parser.add_argument("response", metavar="RESPONSE", help="the labels to score, in any of those formats")
    parser.add_argument(
        "--match", choices=MATCHES, default="head", help="how mentions are paired (default: %(default)s)"
    )
    parser.add_argument("--keep-singletons", action="store_true", help="score entities of one mention too")
    parser.add_argument("--json", action="store_true", help="print fractions as JSON in place of the table")
    parser.add_argument(
        "--write-corefud",
        metavar="DIR",
        help="also write key.conllu and response.conllu with the same words, for the official scorer",
    )


def main(args: argparse.Namespace) -> None:
    pairs = list(paired(read_labelled(args.key), read_labelled(args.response)))
    if not pairs:
        raise InputError(f"{args.key} holds no documents")
    scores = [score_document(key, other.clusters, args.match, args.keep_singletons) for key, other in pairs]
    total = sum(scores, Scores())
    if args.write_corefud:
        keys, responses = zip(*pairs)
        write_corefud(posixpath.join(args.write_corefud, "key.conllu"), keys, responses)
        write_corefud(posixpath.join(args.write_corefud, "response.conllu"), responses, keys)
    if args.json:
        print(json.dumps(total.as_dict()))
        return
    print(total)
    if len(scores) > 1:
        low, high = bootstrap_interval(scores)
        print(f"95% interval of CoNLL over {len(scores)} documents: {low:.2%} to {high:.2%}")
