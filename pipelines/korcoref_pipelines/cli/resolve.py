"""`korcoref resolve`: one text, in process."""

import argparse
import json
import os
import sys
from dataclasses import asdict
from typing import Any

from korcoref_core.entities import Entity
from korcoref_core.rendering import to_terminal
from korcoref_core.resolved_text import resolved_text
from korcoref_models.resolver import Resolver
from korcoref_pipelines.cli.resolved_text_options import add_resolved_text_options
from korcoref_pipelines.cli.settings_options import add_settings_options, settings_from
from korcoref_pipelines.output.catalog import catalog_id
from korcoref_pipelines.readers import add_text_options, read_options_from, read_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="a text (default: stdin)")
    add_text_options(parser)
    add_settings_options(parser)
    parser.add_argument(
        "--color", "--colour", action="store_true", help="print the text with its mentions marked, not JSON"
    )
    add_resolved_text_options(parser)


def main(args: argparse.Namespace) -> None:
    resolver = Resolver(settings_from(args))
    document = resolver(read_text(args.file, read_options_from(args)))
    resolved = {"resolved_text": resolved_text(document, args.min_score)} if args.resolved_text else {}
    if args.color:
        print(to_terminal(document.text, document.entities, colour=not os.environ.get("NO_COLOR")))
        for text in resolved.values():
            print("\n" + to_terminal(text, []))
    else:
        result = {"entities": [_as_json(entity) for entity in document.entities], **resolved}
        print(json.dumps(result, ensure_ascii=False, indent=2 if sys.stdout.isatty() else None))


def _as_json(entity: Entity) -> dict[str, Any]:
    fields = asdict(entity)
    mentions = fields.pop("mentions")
    del fields["full_name"]
    return {**fields, "catalog_id": catalog_id(entity), "n_mentions": len(mentions), "mentions": mentions}
