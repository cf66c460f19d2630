"""The `korcoref` command. Each subcommand is a module here, with `add_arguments(parser)` and `main(args)`."""

import argparse
import io
import sys
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import NoReturn

from korcoref_core.errors import KorcorefError, UsageError

COMMANDS = {
    "run": "resolve a corpus into Parquet tables",
    "resolve": "resolve one text and print its entities",
    "evaluate": "run on labelled documents and score the result",
    "score": "score a labelled response against a key",
    "analyze": "print words, named entities, chunks and the tree",
    "space": "correct the spaces of each line",
    "link": "link given spans to a knowledge base",
    "kb": "build a knowledge base",
    "train": "train a model from labelled files",
    "report": "write an HTML report on a run",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")


def dispatch(prog: str, package: str, commands: Mapping[str, str], argv: Sequence[str]) -> int:
    """Runs the module of `package` that `argv[0]` names. No other is imported, which keeps start-up fast."""
    chooser = Parser(prog=prog)
    choices = chooser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in commands.items():
        choices.add_parser(name, help=summary, add_help=False)
    name = chooser.parse_args(argv[:1]).command
    command = import_module(f"{package}.{name.replace('-', '_')}")
    if hasattr(command, "COMMANDS"):
        return dispatch(f"{prog} {name}", command.__name__, command.COMMANDS, argv[1:])
    parser = Parser(prog=f"{prog} {name}", description=commands[name], allow_abbrev=False)
    command.add_arguments(parser)
    if parser.get_default("beam_args") is None:
        return command.main(parser.parse_args(argv[1:])) or 0
    args, beam_args = parser.parse_known_args(argv[1:])
    args.beam_args = beam_args
    return command.main(args) or 0


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # whatever the locale
    try:
        return dispatch("korcoref", __name__, COMMANDS, sys.argv[1:] if argv is None else argv)
    except BrokenPipeError:
        sys.stdout = None  # the reader has gone, so there is nothing to flush
        return 1
    except (KorcorefError, OSError) as error:
        print(f"korcoref: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError | FileNotFoundError | IsADirectoryError) else 1
    except KeyboardInterrupt:
        return 130
