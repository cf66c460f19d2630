"""`korcoref link`."""

import argparse
import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from typing import Any

from korcoref_core.document import Document
from korcoref_core.errors import UsageError
from korcoref_pipelines.cli.settings_options import add_settings_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help='{"id", "text", "links": [{"start", "end"}]} lines; - for stdin'
    )
    add_settings_options(parser, "kb", "model", "device")


def main(args: argparse.Namespace) -> int:
    import fsspec

    from korcoref_core.knowledge.sources import UNREADABLE
    from korcoref_models.linking.given_spans import analyse, given_document
    from korcoref_models.linking.linker import Linker
    from korcoref_models.stages import batches

    if args.kb == "none":
        raise UsageError("link needs a knowledge base, so --kb cannot be none")
    piped = args.file == "-"
    rejected = 0

    def reject(number: int, reason: object) -> None:
        nonlocal rejected
        rejected += 1
        print(f"korcoref: {'stdin' if piped else args.file}, line {number}: {reason}", file=sys.stderr)

    records: dict[int, tuple[int, dict[str, Any]]] = {}

    def documents(lines: Iterable[bytes]) -> Iterator[Document]:
        number = 0
        try:
            for number, line in enumerate(lines, 1):
                if not line.strip():
                    continue
                try:
                    record = json.loads(line.decode("utf-8-sig"))
                    document = given_document(record)
                except (ValueError, RecursionError) as error:
                    reject(
                        number, f"not JSON: {error.msg}" if isinstance(error, json.JSONDecodeError) else error
                    )
                    continue
                records[id(document)] = number, record
                yield document
        except UNREADABLE as error:
            reject(number + 1, error)

    with (
        nullcontext(sys.stdin.buffer)
        if piped
        else fsspec.open(args.file, compression="infer", expand=False) as file
    ):
        linker = Linker.load(args.model, args.kb, args.device)
        for batch in batches(documents(file)):
            analyse(batch, args.model, args.device)
            for document in batch:
                if document.failure:
                    reject(records.pop(id(document))[0], document.failure.reason)
            batch = [document for document in batch if not document.failure]
            for document, links in zip(batch, linker.link_given_spans(batch)):
                _, record = records.pop(id(document))
                for span, link in zip(record["links"], links):
                    span.update(target=link.title, kb_id=link.kb_id, score=link.score)
                # A lone surrogate becomes the escape that it came as.
                sys.stdout.buffer.write(
                    json.dumps(record, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"
                )
    return 1 if rejected else 0
