"""`korcoref kb build`."""

import argparse
import sys

from korcoref_core.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="+",
        metavar="SOURCE",
        help='a MediaWiki XML dump, or {"id", "title", "description"} lines, which may have "aliases"',
    )
    parser.add_argument("--output", required=True, metavar="DIR", help="the folder to write")
    parser.add_argument(
        "--max-pages", type=int, metavar="N", help="keep only the N most useful pages, and no descriptions"
    )


def main(args: argparse.Namespace) -> None:
    import fsspec

    from korcoref_core.knowledge.sources import collect_pages
    from korcoref_models.linking.building import build_knowledge_base
    from korcoref_pipelines.readers import find_sources

    if args.max_pages is not None and args.max_pages < 1:
        raise UsageError("--max-pages must be at least 1")
    filesystem, output = fsspec.url_to_fs(args.output)
    if filesystem.isfile(output):
        raise UsageError(f"--output must be a folder, and {args.output} is a file")
    pages = collect_pages(source.uri.removeprefix("file://") for source in find_sources(args.sources))
    kb = build_knowledge_base(pages, args.max_pages)
    kb.save(args.output)
    left_out = "disambiguation pages" + " or less useful" * bool(args.max_pages)
    print(
        f"wrote {len(kb):,} pages to {args.output}; left out {len(pages) - len(kb):,} as {left_out}",
        file=sys.stderr,
    )
