"""News, notices and posts, from raw text through the shipped encoder."""

import json
import re
from pathlib import Path

import pytest

from korcoref_core.scoring import align
from korcoref_models.resolver import Resolver

MARK = re.compile(r"\[([^|\[\]]*)\|(\d+)\]")


def grouped_as_marked(marked, document):
    entity_of = {(m.start, m.end): entity.entity_id for entity in document.entities for m in entity.mentions}
    wanted, removed = {}, 0
    for match in MARK.finditer(marked):
        start = match.start() - removed
        wanted[start, start + len(match[1])] = match[2]
        removed += len(match[0]) - len(match[1])
    found = {
        gold: entity_of[span] for span, gold in align(document.text, list(entity_of), list(wanted)).items()
    }
    pairs = {(number, found.get(span, span)) for span, number in wanted.items()}
    return len(pairs) == len({number for number, _ in pairs}) == len({entity for _, entity in pairs})


def failures(cases, resolver):
    documents = Resolver(resolver=resolver, kb="none").pipe(MARK.sub(r"\1", case) for case in cases)
    return [case for case, document in zip(cases, documents) if not grouped_as_marked(case, document)]


@pytest.mark.parametrize("resolver", ["rules", "ranker"])
def test_everyday_cases(resolver):
    lines = Path(__file__).with_name("everyday_cases.txt").read_text(encoding="utf-8").splitlines()
    cases = [line.replace("\\n", "\n") for line in lines if not line.startswith("#")]
    # Kiwi finds no noun at all in a few of the invented names.
    assert len(failed := failures(cases, resolver)) <= 0.08 * len(cases), failed


@pytest.mark.parametrize("resolver", ["rules", "ranker"])
def test_news_cases(resolver, shared_data):
    lines = (shared_data / "eval-only" / "news-cases.jsonl").read_text(encoding="utf-8").splitlines()
    assert len(failed := failures([json.loads(line)["marked"] for line in lines], resolver)) <= 1, failed
