"""How local workers tell their parent about the shards' characters. Clusters show their own progress."""

from collections.abc import Callable

FOUND, STARTED, DONE = "found", "started", "done"

listeners: list[Callable[[str, int], None]] = []


def report(event: str, characters: int) -> None:
    for listener in listeners:
        listener(event, characters)
