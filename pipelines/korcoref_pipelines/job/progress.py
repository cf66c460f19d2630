"""How local workers tell the progress bar about characters found and done. Clusters show their own."""

from collections.abc import Callable

FOUND, DONE = "found", "done"

listeners: list[Callable[[str, int], None]] = []


def report(event: str, characters: int) -> None:
    for listener in listeners:
        listener(event, characters)
