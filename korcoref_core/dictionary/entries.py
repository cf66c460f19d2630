"""Reads and checks a dictionary file."""

import json
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from korcoref_core.cleaning import clean
from korcoref_core.errors import UsageError
from korcoref_core.files import read_lines

TYPES = ("PS", "LC", "OG", "DT", "TI", "QT")


@dataclass(eq=False)
class Entry:
    """One thing that the dictionary names."""

    name: str
    listed: bool = True  # False where it stands only in `never_merge`
    type: str | None = None
    forces_kb: bool = False
    kb_id: str | None = None
    kb_title: str | None = None
    groups: set[int] = field(default_factory=set)  # of `never_merge`

    def differs_from(self, other: "Entry") -> bool:
        return self is not other and ((self.listed and other.listed) or bool(self.groups & other.groups))


@dataclass(frozen=True)
class Dictionary:
    entries: dict[str, Entry]  # by the `key_of` each name and alias
    prefixes: frozenset[str]  # of those keys
    ignored: re.Pattern[str] | None


def key_of(name: str) -> str:
    """Names match whatever their spaces."""
    return name.replace(" ", "")


def load_dictionary(path: str) -> Dictionary:
    """Reads TOML, or JSON of the same shape from a file named *.json."""
    parse = json.loads if str(path).lower().endswith(".json") else tomllib.loads
    try:
        return _dictionary(parse("\n".join(read_lines(path))))
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot use the dictionary {path}: {error}") from error


def _dictionary(content: Any) -> Dictionary:
    _check_keys(content, ("names", "never_merge", "ignore"), "the file")
    entries: dict[str, Entry] = {}
    for number, item in enumerate(_list(content.get("names", []), "names"), 1):
        place = f"entry {number} of names"
        entry = _entry(item, place)
        for name in _strings([entry.name, *_list(item.get("aliases", []), f"aliases in {place}")], place):
            if (other := entries.setdefault(key_of(name), entry)) is not entry:
                raise ValueError(f"{name!r} belongs to both {other.name!r} and {entry.name!r}")
    for number, group in enumerate(_list(content.get("never_merge", []), "never_merge"), 1):
        place = f"group {number} of never_merge"
        names = _strings(_list(group, place), place)
        members = {entries.setdefault(key_of(name), Entry(name, listed=False)) for name in names}
        if len(members) < max(len(names), 2):
            raise ValueError(f"{place} needs two or more names, none an alias of another")
        for member in members:
            member.groups.add(number)
    ignored = sorted(_strings(_list(content.get("ignore", []), "ignore"), "ignore"), key=len, reverse=True)
    return Dictionary(
        entries,
        frozenset(key[:size] for key in entries for size in range(1, len(key) + 1)),
        re.compile("|".join(map(_ignoring, ignored))) if ignored else None,
    )


def _ignoring(string: str) -> str:
    """A pattern for the string however it is spaced or wrapped, but not as the end of a longer word."""
    pattern = r"\s*".join(map(re.escape, string.split()))
    return pattern[0] + r"(?<!\w.)" + pattern[1:] if pattern[0].isalnum() else pattern


def _entry(item: Any, place: str) -> Entry:
    _check_keys(item, ("name", "type", "aliases", "kb_id", "kb_title"), place)
    (name,) = _strings([item.get("name")], f"the name in {place}")
    if item.get("type") not in (None, *TYPES):
        raise ValueError(f"the type of {name!r} must be one of {', '.join(TYPES)}, not {item['type']!r}")
    entry = Entry(name, type=item.get("type"), forces_kb="kb_id" in item)
    if item.get("kb_id") not in (None, "none"):
        kb_id = str(item["kb_id"]) if type(item["kb_id"]) is int else item["kb_id"]
        _strings([kb_id, title := item.get("kb_title", name)], f"the kb_id and kb_title of {name!r}")
        entry.kb_id, entry.kb_title = kb_id, title
    return entry


def _check_keys(table: Any, known: tuple[str, ...], place: str) -> None:
    if not isinstance(table, dict):
        raise ValueError(f"{place} must be a table with the keys {', '.join(known)}")
    for key in table:
        if key not in known:
            raise ValueError(f"{place} has the unknown key {key!r}; the keys are {', '.join(known)}")


def _list(value: Any, place: str) -> list[Any]:
    if not isinstance(value, list):
        raise ValueError(f"{place} must be a list, not {value!r}")
    return value


def _strings(values: Iterable[Any], place: str) -> list[str]:
    """Cleaned as texts are, so that they match."""
    strings = []
    for value in values:
        if not isinstance(value, str) or not (string := clean(value).text.strip()):
            raise ValueError(f"{place}: expected a string that is not empty, not {value!r}")
        strings.append(string)
    return strings
