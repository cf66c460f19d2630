"""`korcoref space`."""

import argparse
import sys
from contextlib import nullcontext
from itertools import islice

from korcoref_pipelines.cli.settings_options import add_settings_options

_BATCH_LINES = 2000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="UTF-8 text (default: stdin)")
    add_settings_options(parser, "model", "device")


def main(args: argparse.Namespace) -> int:
    import fsspec

    from korcoref_models.spacing.spacer import Spacer

    spacer = Spacer.load(args.model, args.device, "on")
    piped = args.file == "-"
    status = 0
    with (
        nullcontext(sys.stdin.buffer)
        if piped
        else fsspec.open(args.file, compression="infer", expand=False) as file
    ):
        numbered = enumerate(file, 1)
        while lines := dict(islice(numbered, _BATCH_LINES)):
            texts = {}
            for number, line in lines.items():
                try:
                    texts[number] = line.decode()
                except UnicodeDecodeError:
                    name = "stdin" if piped else args.file
                    print(f"korcoref: {name}, line {number}: not UTF-8, so left as it is", file=sys.stderr)
                    status = 1
            lines.update(zip(texts, map(str.encode, spacer.respace(list(texts.values())))))
            sys.stdout.buffer.writelines(lines.values())
    return status
