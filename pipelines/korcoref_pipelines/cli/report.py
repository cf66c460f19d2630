"""`korcoref report`: an HTML page about an output folder."""

import argparse
import posixpath

from korcoref_core.errors import UsageError

REPORT = "report.html"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the output of `korcoref run` or `korcoref evaluate`")
    parser.add_argument("--output", metavar="FILE", help=f"where to write the page (default: DIR/{REPORT})")
    parser.add_argument(
        "--documents", type=int, default=12, metavar="N", help="how many to show (default: %(default)s)"
    )


def main(args: argparse.Namespace) -> None:
    from korcoref_pipelines.output.store import Store
    from korcoref_pipelines.report import read_contents, render_page

    if args.documents < 0:
        raise UsageError("--documents cannot be negative")
    page = render_page(read_contents(args.folder, args.documents))
    path = args.output or posixpath.join(args.folder, REPORT)
    folder, name = posixpath.split(path)
    Store(folder or ".").write(name, page.encode(errors="replace"))
    print(path)
