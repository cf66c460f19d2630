"""Coreference scores, as counts that add up over documents."""

from korcoref_core.scoring.alignment import MATCHES, align
from korcoref_core.scoring.documents import (
    LinkError,
    link_errors,
    paired,
    score_document,
    score_resolved,
)
from korcoref_core.scoring.scores import METRICS, Scores, bootstrap_interval

__all__ = [
    "MATCHES",
    "METRICS",
    "LinkError",
    "Scores",
    "align",
    "bootstrap_interval",
    "link_errors",
    "paired",
    "score_document",
    "score_resolved",
]
