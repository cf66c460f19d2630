"""Scores a shard's documents against their labels, and reports on the sum over all shards."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import pyarrow as pa

from korcoref_core.entity_building import build_entities
from korcoref_core.labelled import LabelledDocument, labelled_from, write_labelled
from korcoref_core.scoring import MATCHES, METRICS, Scores, align, bootstrap_interval, score_document
from korcoref_core.sieves import SIEVES
from korcoref_pipelines.job.options import Evaluation, Job, JobOptions
from korcoref_pipelines.job.spool import Batch, SourceDocument
from korcoref_pipelines.job.summaries import Summary, add_to
from korcoref_pipelines.output.tables import SCHEMAS, part_name, table_of

LABELLED_FILES = {"key.jsonl": "key", "response.jsonl": "response"}


def score_batch(options: JobOptions, batch: Batch) -> tuple[pa.Table, Summary]:
    """The rows of the scores table, and the batch's counts. A document that failed counts as all missed."""
    evaluation = options.evaluation
    assert evaluation is not None
    rows, summary = [], {}  # type: list[tuple[Any, ...]], Summary
    for document in batch:
        key = LabelledDocument(document.id, document.text, [[(s, e) for s, e in c] for c in document.gold])
        response = labelled_from(document, evaluation.only_human).clusters
        by_match = {m: score_document(key, response, m, evaluation.keep_singletons) for m in MATCHES}
        scores = by_match[evaluation.match]
        rows.append(
            (document.key, document.id, document.source, document.record, scores.conll)
            + tuple(scores[metric].f1 for metric in METRICS)
            + (scores.counts, document.text, key.clusters, response)
        )
        add_to(summary, {"by_match": {match: list(s.counts) for match, s in by_match.items()}})
        add_to(summary, _by_sieve(document, key, evaluation, options.settings.singletons))
    return table_of(rows, SCHEMAS["scores"]), summary


def _sieve_order(name: str) -> tuple[int, str]:
    """The sieves in the order that they run, then whatever else links mentions."""
    return (SIEVES.index(name), "") if name in SIEVES else (len(SIEVES), name)


def _by_sieve(document: SourceDocument, key: LabelledDocument, how: Evaluation, singletons: str) -> Summary:
    """What each sieve adds to the score's counts, so that sums over any documents stay cumulative."""

    def counts_with(sieves: Sequence[str]) -> tuple[float, ...]:
        partial = replace(document, links=[link for link in document.links if link.by in sieves])
        if not document.failure:
            build_entities(partial, singletons)
        response = labelled_from(partial, how.only_human).clusters
        return score_document(key, response, how.match, how.keep_singletons).counts

    before = counts_with([])
    summary: Summary = {"unlinked": list(before), "by_sieve": {}}
    sieves = [] if document.failure else sorted({link.by for link in document.links}, key=_sieve_order)
    for done, sieve in enumerate(sieves, 1):
        after = counts_with(sieves[:done])
        summary["by_sieve"][sieve] = {"gain": [a - b for a, b in zip(after, before)]}
        before = after
    return add_to(summary, {"by_sieve": _link_counts(document, key, how)}) if sieves else summary


def _link_counts(document: SourceDocument, key: LabelledDocument, how: Evaluation) -> Summary:
    """A link of the scored response is right when both of its ends pair with mentions of one gold entity."""
    scored = {span for chain in labelled_from(document, how.only_human).clusters for span in chain}
    spans = [document.span(candidate.first, candidate.last) for candidate in document.candidates]
    links = [(spans[link.anaphor], spans[link.antecedent], link.by) for link in document.links]
    links = [link for link in links if link[0] in scored and link[1] in scored]
    entity_of = {span: entity for entity, chain in enumerate(key.clusters) for span in chain}
    aligned = align(key.text, (span for link in links for span in link[:2]), entity_of, how.match)
    counts: Summary = {}
    for anaphor, antecedent, sieve in links:
        labelled = anaphor in aligned and antecedent in aligned
        right = labelled and entity_of[aligned[anaphor]] == entity_of[aligned[antecedent]]
        add_to(counts, {sieve: {"links": 1, "right": int(right)}})
    return counts


def stage_evaluation(job: Job, shards: Sequence[str], summary: Summary) -> dict[str, Any]:
    """Stages the key and the response that were scored, and returns the scores for metrics.json."""
    evaluation = job.options.evaluation
    assert evaluation is not None
    parts = [job.staged.read_table(part_name("scores", shard)) for shard in shards]
    table = pa.concat_tables([SCHEMAS["scores"].empty_table(), *parts])
    rows = table.sort_by([("source", "ascending"), ("record", "ascending")]).to_pylist()
    for name, column in LABELLED_FILES.items():
        documents = (LabelledDocument(row["doc_id"], row["text"], row[column]) for row in rows)
        write_labelled(f"{job.staged.url}/{name}", documents)

    by_match = {match: Scores(tuple(counts)).as_dict() for match, counts in summary["by_match"].items()}
    so_far, by_sieve = Scores(tuple(summary["unlinked"])), []
    for sieve in sorted(summary["by_sieve"], key=_sieve_order):
        counts = summary["by_sieve"][sieve]
        so_far += Scores(tuple(counts["gain"]))
        links = counts.get("links", 0)
        precision = counts["right"] / links if links else None
        by_sieve.append({"sieve": sieve, "links": links, "link_precision": precision, **so_far.as_dict()})
    interval = bootstrap_interval([Scores(tuple(row["counts"])) for row in rows])
    return {
        "scores": by_match[evaluation.match],
        "evaluation": {
            **asdict(evaluation), "conll_interval": interval, "by_match": by_match, "by_sieve": by_sieve
        },
    }  # fmt: skip
