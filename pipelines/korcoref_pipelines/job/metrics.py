"""The contents of metrics.json."""

import time
from datetime import UTC, datetime
from typing import Any

from korcoref_pipelines.job.planning import Plan
from korcoref_pipelines.job.summaries import Summary, added
from korcoref_pipelines.output.manifest import Manifest

_COUNTS = ("documents", "errors", "words", "entities", "mentions")


def run_metrics(run_id: str | None, plan: Plan, summary: Summary) -> dict[str, Any]:
    """Counts take in the shards that an interrupted attempt finished; `wall_seconds` does not."""
    now = time.time()
    return {
        "run_id": run_id,
        "started": _timestamp(plan.started),
        "finished": _timestamp(now),
        "wall_seconds": round(now - plan.started, 3),
        "sources_read": sum(map(len, plan.groups.values())),
        "sources_skipped": plan.n_skipped,
        "sources_pruned": plan.n_pruned,
        "records_read": summary.get("records_read", 0),
        **_counts(summary.get("resolved", {})),
        "stage_seconds": {name: round(spent, 3) for name, spent in summary.get("stage_seconds", {}).items()},
    }


def folder_metrics(manifest: Manifest) -> dict[str, int]:
    return {"sources": manifest.n_sources, **_counts(manifest.shards), "catalog": sum(manifest.catalog)}


def _counts(shards: dict[str, dict[str, int]]) -> dict[str, int]:
    total = added(shards.values())
    return {name: total.get(name, 0) for name in _COUNTS}


def _timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
