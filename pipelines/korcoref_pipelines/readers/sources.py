"""Expands files, folders, globs and URLs into a list of sources."""

import glob
import logging
import os
import posixpath
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from fsspec.implementations.local import LocalFileSystem

from korcoref_core.errors import UsageError
from korcoref_pipelines.readers.reading import format_of, locate

Info = dict[str, Any]

# What each file system calls a file's version, best first.
_VERSION_KEYS = ("ETag", "etag", "generation", "mtime", "LastModified", "last_modified", "CRC", "created")
_LITTER = {"thumbs.db", "desktop.ini", "__macosx"}


class Source(NamedTuple):
    uri: str
    size: int
    version: str


def find_sources(inputs: Iterable[object], exclude: object = None) -> list[Source]:
    """The files that the inputs name, sorted, apart from hidden files in folders and the folder `exclude`."""
    excluded: tuple[str, ...] = ()
    if exclude is not None:
        filesystem, root = locate(str(exclude))
        excluded = (filesystem.unstrip_protocol(_real(filesystem, root)).rstrip("/") + "/",)
    sources: dict[str, Source] = {}
    for given in map(str, inputs):
        filesystem, path = locate(given)
        container = "".join(given.partition("::")[1:])  # zip://*.txt::texts.zip
        found = False
        for info in _expand(filesystem, path) if given else ():
            identity = filesystem.unstrip_protocol(_real(filesystem, info["name"])) + container
            if identity.startswith(excluded):
                continue
            uri = filesystem.unstrip_protocol(info["name"]) + container
            sources.setdefault(identity, Source(uri, info.get("size") or 0, _version(filesystem, info)))
            found = True
        if not found:
            aside = ", hidden files and output folders aside" if filesystem.isdir(path) else ""
            raise UsageError(f"no input file matches {given!r}{aside}")
    return sorted(sources.values())


def _real(filesystem: Any, path: str) -> str:
    return os.path.realpath(path) if isinstance(filesystem, LocalFileSystem) else path


def _expand(filesystem: Any, path: str) -> Iterator[Info]:
    if isinstance(filesystem, LocalFileSystem):
        path = os.path.abspath(path)
    filesystem.invalidate_cache()
    if filesystem.isfile(path):
        matches = [filesystem.info(path)]
    elif filesystem.isdir(path):
        matches = [{"name": path, "type": "directory"}]
    elif glob.has_magic(path):
        # As in a shell, a wildcard matches no hidden name.
        fixed = posixpath.dirname(path[: min(at for at in map(path.find, "*?[") if at >= 0)])
        matches = [
            info
            for name, info in filesystem.glob(path, detail=True).items()
            if "/." in path[len(fixed) :] or not _is_hidden(name[len(fixed) :], info)
        ]
    else:
        matches = []
    visited: set[str] = set()
    for info in matches:
        yield from _files(filesystem, info, visited)


def _files(filesystem: Any, info: Info, visited: set[str]) -> Iterator[Info]:
    if info.get("islink") and os.path.exists(info["name"]):
        info = {**filesystem.info(os.path.realpath(info["name"])), "name": info["name"]}
    if info["type"] == "file" and not info["name"].endswith("/"):
        yield info
    elif info["type"] == "directory" and (real := _real(filesystem, info["name"])) not in visited:
        visited.add(real)
        listing = filesystem.find(info["name"], detail=True)
        outputs = _output_folders(listing)
        for name, inner in sorted(listing.items()):
            if not _is_hidden(name[len(info["name"]) :], inner) and not name.startswith(outputs):
                yield from _files(filesystem, inner, visited)
    elif info["type"] == "other":
        logging.getLogger(__name__).warning("%s is a broken link or no regular file: skipped", info["name"])


def _output_folders(listing: Collection[str]) -> tuple[str, ...]:
    """Those that earlier runs wrote, whose documents must not be read as new ones."""
    folders = (name.removesuffix("manifest.json") for name in listing if name.endswith("/manifest.json"))
    return tuple(folder for folder in folders if folder + "sources/sources.parquet" in listing)


def _is_hidden(relative_path: str, info: Info) -> bool:
    """Dot files, what desktops leave behind, and the markers and work folders of Spark and the like."""
    parts = relative_path.lower().split("/")
    marker = parts[-1].startswith("_") and info["type"] == "file" and not format_of(parts[-1])
    return marker or any(p.startswith((".", "~$")) or p in _LITTER or p == "_temporary" for p in parts)


def _version(filesystem: Any, info: Info) -> str:
    if isinstance(filesystem, LocalFileSystem):
        return f"{info['mtime']!r}/{info['mode']:o}"
    return next((str(info[key]) for key in _VERSION_KEYS if info.get(key)), "")
