"""Scores the linker on the held-out pages of the public link sets. See docs/linking.md."""

import argparse
from pathlib import Path

import numpy as np

from korcoref_core.files import read_json_lines
from korcoref_models.linking.candidates import find_candidates
from korcoref_models.linking.given_spans import analyse, given_document
from korcoref_models.linking.linker import CHOSEN_THRESHOLD, Linker
from korcoref_models.linking.queries import span_query
from korcoref_models.resolver import Resolver
from korcoref_models.training.link_examples import Label, Origin, is_held_out
from korcoref_models.training.linker import right_pages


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


def nil_without_right_page(linker: Linker, records: list[dict], model: str | None) -> list[bool]:
    """Each span loses only its own page. Removing all at once would take many of its rivals too."""
    documents = [given_document(record) for record in records]
    analyse(documents, model, "cpu")
    queries = [span_query(d, d.clean.clean_span(*span)) for d in documents for span in d.given_spans or ()]
    labels = [Label(link["target"], Origin.SUBJECT) for record in records for link in record["links"]]
    found = find_candidates(linker.kb, queries)
    best = linker.best_pages(queries, found[~right_pages(linker.kb, found, labels)])
    linked = {number for number, _, score in best if score >= CHOSEN_THRESHOLD}
    return [number not in linked for number in range(len(queries))]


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
    show("homonyms-dev, right page removed: NIL", nil_without_right_page(linker, homonyms, args.model))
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
