"""Changes a folder all at once: first writes down what to move and delete, then does it."""

from korcoref_pipelines.output.manifest import MANIFEST
from korcoref_pipelines.output.store import Store

# A folder of our own inside _work, so that clearing it cannot delete anyone else's file.
WORK = "_work/korcoref"
_JOURNAL = f"{WORK}/journal.json"


def commit(folder: Store, staged: str, additions: list[str], deletions: list[str]) -> None:
    """Moves `additions` and the manifest from the subfolder `staged` into place, and deletes `deletions`."""
    folder.write_json(_JOURNAL, {"staged": staged, "add": additions, "delete": deletions})
    replay(folder)


def replay(folder: Store) -> bool:
    """Finishes the commit in the journal, if there is one. Safe to interrupt and to repeat."""
    journal = folder.read_json(_JOURNAL)
    if journal is None:
        return False

    def add(name: str) -> None:
        folder.move(f"{journal['staged']}/{name}", name)

    # New rows arrive before old ones go, so that an interruption hides none.
    folder.each(add, journal["add"])
    folder.each(folder.delete, journal["delete"])
    add(MANIFEST)
    folder.delete(_JOURNAL)
    folder.delete_folder(WORK)
    return True
