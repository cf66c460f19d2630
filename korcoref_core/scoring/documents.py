"""Scores a response against a labelled document."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from korcoref_core.document import Document
from korcoref_core.errors import InputError
from korcoref_core.labelled.document import LabelledDocument, Span, labelled_from, partition
from korcoref_core.scoring.alignment import align
from korcoref_core.scoring.metrics import score_clusters
from korcoref_core.scoring.scores import Scores

Clusters = Iterable[Iterable[Span]]


class LinkError(NamedTuple):
    kind: str  # missed or wrong
    anaphor: Span
    antecedent: Span


def score_document(
    key: LabelledDocument, response: Clusters, match: str = "head", keep_singletons: bool = False
) -> Scores:
    gold, predicted, aligned = _aligned(key, response, match, keep_singletons)
    return score_clusters(gold, [[aligned.get(span) for span in cluster] for cluster in predicted])


def score_resolved(
    keys: Iterable[LabelledDocument],
    documents: Iterable[Document],
    match: str = "head",
    keep_singletons: bool = False,
    only_human: bool = False,
) -> Scores:
    """Scores resolved documents against the keys in the same order. One that failed counts as all missed."""
    total = Scores()
    for key, document in zip(keys, documents, strict=True):
        total += score_document(key, labelled_from(document, only_human).clusters, match, keep_singletons)
    return total


def link_errors(key: LabelledDocument, response: Clusters, match: str = "head") -> list[LinkError]:
    """Neighbours in a key chain that the response parts, and in a response chain that the key parts."""
    gold, predicted, aligned = _aligned(key, response, match, keep_singletons=False)
    gold_entity = {span: k for k, cluster in enumerate(gold) for span in cluster}
    in_key = {span: gold_entity[other] for span, other in aligned.items()}
    in_response = {aligned[s]: r for r, cluster in enumerate(predicted) for s in cluster if s in aligned}
    return [
        LinkError(kind, anaphor, antecedent)
        for kind, clusters, entity_of in (("missed", gold, in_response), ("wrong", predicted, in_key))
        for cluster in clusters
        for antecedent, anaphor in pairwise(cluster)
        if anaphor not in entity_of or entity_of[anaphor] != entity_of.get(antecedent)
    ]


def paired(
    keys: Iterable[LabelledDocument], responses: Iterable[LabelledDocument]
) -> Iterator[tuple[LabelledDocument, LabelledDocument]]:
    """Each key with the response of its id, moved onto the key's text. Repeated ids pair in order."""
    waiting = dict(_numbered(responses))
    for name, key in _numbered(keys):
        if name not in waiting:
            raise InputError(f"{key.place}: document {key.id!r} is in the key but not in the response")
        yield key, waiting.pop(name).moved_onto(key)
    for response in waiting.values():
        raise InputError(f"{response.place}: document {response.id!r} is in the response but not in the key")


def _numbered(documents: Iterable[LabelledDocument]) -> Iterator[tuple[tuple[str, int], LabelledDocument]]:
    seen: Counter[str] = Counter()
    for document in documents:
        seen[document.id] += 1
        yield (document.id, seen[document.id]), document


def _aligned(
    key: LabelledDocument, response: Clusters, match: str, keep_singletons: bool
) -> tuple[Sequence[list[Span]], Sequence[list[Span]], dict[Span, Span]]:
    gold, predicted = (
        [cluster for cluster in partition(clusters) if keep_singletons or len(cluster) > 1]
        for clusters in (key.clusters, response)
    )
    return gold, predicted, align(key.text, chain(*predicted), chain(*gold), match)
