"""Exact-span scores of outermost mentions."""

from collections.abc import Iterable, Sequence

from korcoref_models.mention_tagging.spans import Span, outermost
from korcoref_models.mention_tagging.tagger import MentionTagger
from korcoref_models.training.labelled import Example
from korcoref_models.training.mentions.corpus import gold_spans

Score = dict[str, float]


def span_score(examples: Sequence[Example], found: Iterable[Iterable[Span]]) -> Score:
    """`found` holds each document's spans of morphemes. They are compared as offsets in the text."""
    right = n_gold = n_found = 0
    for (document, key), spans in zip(examples, found, strict=True):
        gold, predicted = set(gold_spans(key)), {document.span(*span) for span in outermost(spans)}
        right, n_gold, n_found = right + len(gold & predicted), n_gold + len(gold), n_found + len(predicted)
    return {
        "precision": right / max(n_found, 1),
        "recall": right / max(n_gold, 1),
        "f1": 2 * right / max(n_gold + n_found, 1),
    }


def tagger_score(tagger: MentionTagger, examples: Sequence[Example]) -> Score:
    return span_score(examples, tagger.tag([document for document, _ in examples]))


def dev_scores(tagger: MentionTagger, examples: Sequence[Example]) -> dict[str, Score]:
    """The tagger alone, the rules alone, and the two as `--mentions neural` merges them."""
    documents = [document for document, _ in examples]
    tagger(documents)
    scores = {"tagger": tagger_score(tagger, examples)}
    for name, by_document in (
        ("rules", [document.scratch["phrases"] for document in documents]),
        ("merged", [document.candidates for document in documents]),
    ):
        scores[name] = span_score(examples, ([(c.first, c.last) for c in found] for found in by_document))
    return scores
