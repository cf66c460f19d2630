"""Labelled documents as the tagger sees them: analysed, with the tags that each morpheme may have."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from korcoref_core.labelled import LabelledDocument
from korcoref_core.morphology import morpheme_span
from korcoref_core.scoring.alignment import head_end
from korcoref_models.crf import bio_tags
from korcoref_models.mention_tagging.network import BEGIN, INSIDE, OUTSIDE
from korcoref_models.mention_tagging.spans import Span, outermost
from korcoref_models.settings import Settings
from korcoref_models.training.labelled import Example, analysed_before

_MARKS = r"\s,.:;·\"'“”‘’()（）\[\]<>〈〉《》「」『』"
_WITHOUT_MARKS = re.compile(f"[^{_MARKS}](?:.*[^{_MARKS}])?", re.DOTALL)


def analysed(keys: Sequence[LabelledDocument], settings: Settings) -> Iterator[list[Example]]:
    return analysed_before("neural_mentions", keys, replace(settings, mentions="neural"))


def gold_spans(key: LabelledDocument) -> list[Span]:
    """The outermost mentions, without the brackets and punctuation that token-based corpora leave on them."""
    spans = (span for cluster in key.clusters for span in cluster)
    trimmed = (_WITHOUT_MARKS.search(key.text, span[0], head_end(key.text, span)) for span in spans)
    inclusive = ((found.start(), found.end() - 1) for found in trimmed if found)
    return [(start, last + 1) for start, last in outermost(inclusive)]


def allowed_tags(example: Example, only_characters: bool) -> NDArray[np.bool_]:
    """(morpheme, tag). Where only characters are labelled, any other phrase may or may not be a mention."""
    document = example.document
    spans = [span for gold in gold_spans(example.key) if (span := morpheme_span(document, *gold))]
    tags = np.array(bio_tags(len(document.morphemes), ((*span, 0) for span in spans)), np.int64)
    opens_sentence = np.zeros(len(tags), bool)
    opens_sentence[[document.words.bounds[word] for word in document.sentence_bounds[:-1]]] = True
    tags[opens_sentence & (tags == INSIDE)] = BEGIN
    allowed = np.eye(3, dtype=bool)[tags]
    if only_characters:
        unknown = np.zeros(len(tags), bool)
        for phrase in document.scratch["phrases"]:
            unknown[phrase.first : phrase.last + 1] = True
        unknown &= tags == OUTSIDE
        allowed[unknown, BEGIN] = True
        allowed[1:, INSIDE] |= unknown[1:] & unknown[:-1]
    return allowed
