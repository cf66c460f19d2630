"""What shards report: nested dictionaries of counts, which add up in any order."""

from collections.abc import Iterable
from typing import Any

Summary = dict[str, Any]


def add_to(total: Summary, summary: Summary) -> Summary:
    """Adds numbers, and lists of them place by place, at any depth. Leaves `summary` as it was."""
    for name, value in summary.items():
        if isinstance(value, dict):
            add_to(total.setdefault(name, {}), value)
        elif isinstance(value, list):
            total[name] = [a + b for a, b in zip(total.get(name, [0] * len(value)), value, strict=True)]
        else:
            total[name] = total.get(name, 0) + value
    return total


def added(summaries: Iterable[Summary]) -> Summary:
    total: Summary = {}
    for summary in summaries:
        add_to(total, summary)
    return total
