"""Scores the linker on the held-out pages of the public link sets. See docs/linking.md."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from korcoref_core.files import read_json_lines
from korcoref_models.linking.given_spans import analyse, given_document
from korcoref_models.linking.knowledge_base import KnowledgeBase
from korcoref_models.linking.linker import Linker
from korcoref_models.resolver import Resolver
from korcoref_models.training.link_examples import is_held_out


def answers(linker: Linker, records: list[dict], model: str | None) -> list[tuple[str, str | None]]:
    """The right title and the linker's, for each span."""
    documents = [given_document(record) for record in records]
    analyse(documents, model, "cpu")
    found = linker.link_given_spans(documents)
    return [
        (gold["target"], link.title)
        for r, links in zip(records, found)
        for gold, link in zip(r["links"], links)
    ]


def without_pages(kb: KnowledgeBase, titles: set[str]) -> KnowledgeBase:
    pages = [page for page in range(len(kb)) if kb.id_and_title(page)[1] in titles]
    kept = ~np.isin(kb.name_pages, pages)
    return replace(
        kb, **{name: getattr(kb, name)[kept] for name in ("name_codes", "name_kinds", "name_pages")}
    )


def detected(records: list[dict], model: str | None) -> list[tuple[str, str | None]]:
    """What the whole pipeline, with the shipped knowledge base, makes of each span that an editor linked."""
    documents = list(Resolver(model=model, kb="none").pipe(record["text"] for record in records))
    Linker.load(model)(documents)
    pairs = []
    for record, document in zip(records, documents):
        titles = {(m.start, m.end): entity.kb_title for entity in document.entities for m in entity.mentions}
        pairs += [(link["target"], titles.get((link["start"], link["end"]))) for link in record["links"]]
    return pairs


def show(what: str, outcomes: list[bool]) -> None:
    print(f"{100 * np.mean(outcomes):5.1f}% of {len(outcomes):5}  {what}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of pages-*, links and homonyms-dev")
    parser.add_argument("--kb", required=True, help="a knowledge base built from pages-*")
    parser.add_argument("--model")
    args = parser.parse_args()
    titles = {page["title"] for path in args.data.glob("pages-*") for page in read_json_lines(str(path))}
    homonyms = list(read_json_lines(str(args.data / "homonyms-dev.jsonl.xz")))
    links = [
        record for record in read_json_lines(str(args.data / "links.jsonl.xz")) if is_held_out(record["id"])
    ]
    linker = Linker.load(args.model, args.kb)

    pairs = answers(linker, homonyms, args.model)
    show("homonyms-dev: right", [gold == found for gold, found in pairs])
    lacking = replace(linker, kb=without_pages(linker.kb, {gold for gold, _ in pairs}))
    show(
        "homonyms-dev, right pages removed: NIL",
        [not found for _, found in answers(lacking, homonyms, args.model)],
    )
    pairs = answers(linker, links, args.model)
    show("links to a listed page: right", [gold == found for gold, found in pairs if gold in titles])

    pairs = detected(links, args.model)
    for name, part in (
        ("links to a listed page", [pair for pair in pairs if pair[0] in titles]),
        ("all links", pairs),
    ):
        show(f"run, {name}: agreement", [gold == found for gold, found in part if found])
        show(f"run, {name}: recall", [gold == found for gold, found in part])


if __name__ == "__main__":
    main()
