"""A folder on any fsspec file system, in which a file appears whole or not at all."""

import json
import os
import posixpath
import shutil
import uuid
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

import fsspec
import pyarrow as pa
import pyarrow.parquet as pq
from fsspec.implementations.local import LocalFileSystem

from korcoref_core.errors import UsageError

T = TypeVar("T")
R = TypeVar("R")

_REQUESTS_AT_ONCE = 32


class Store:
    """Names are relative to the folder and are never read as globs."""

    def __init__(self, url: str) -> None:
        try:
            # Other processes write here too, so a cached listing would be stale.
            self._files, self.root = fsspec.url_to_fs(url, use_listings_cache=False)
        except (ImportError, ValueError) as error:
            raise UsageError(f"cannot open {url}: {error}") from error
        self.is_local = isinstance(self._files, LocalFileSystem)
        self.url = self.root if self.is_local else url.rstrip("/")

    def __reduce__(self) -> tuple[type["Store"], tuple[str]]:
        return Store, (self.url,)

    def __truediv__(self, name: str) -> "Store":
        return Store(posixpath.join(self.url, name))

    def _path(self, name: str) -> str:
        return posixpath.join(self.root, name) if name else self.root

    def exists(self, name: str) -> bool:
        return self._files.exists(self._path(name))

    def names(self, folder: str = "") -> list[str]:
        """The files at any depth under `folder`, or the file of that name."""
        return sorted(posixpath.relpath(path, self.root) for path in self._files.find(self._path(folder)))

    def open(self, name: str) -> Any:
        return self._files.open(self._path(name), "rb")

    def read(self, name: str) -> bytes:
        return self._files.cat_file(self._path(name))

    def read_json(self, name: str) -> Any:
        """None if there is no such file."""
        try:
            return json.loads(self.read(name))
        except FileNotFoundError:
            return None

    def read_table(self, name: str, columns: list[str] | None = None) -> pa.Table:
        return pq.ParquetFile(pa.BufferReader(self.read(name))).read(columns, use_threads=False)

    def write(self, name: str, data: bytes) -> None:
        path = self._path(name)
        if not self.is_local:
            self._files.pipe_file(path, data)  # an object appears only when its upload is complete
            return
        os.makedirs(os.path.dirname(path), exist_ok=True)
        partial = f"{path}.{uuid.uuid4().hex}.partial"
        try:
            with open(partial, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            os.replace(partial, path)
        except OSError as error:
            with suppress(OSError):
                os.remove(partial)
            raise OSError(error.errno, error.strerror, path) from error

    def write_json(self, name: str, value: Any) -> None:
        self.write(name, json.dumps(value, indent=1).encode() + b"\n")

    def write_table(self, name: str, table: pa.Table) -> None:
        sink = pa.BufferOutputStream()
        pq.write_table(table, sink, compression="zstd")
        self.write(name, sink.getvalue().to_pybytes())

    def move(self, name: str, new_name: str) -> None:
        """Replaces `new_name` in one step. Repeating a move that was made does nothing."""
        path, new_path = self._path(name), self._path(new_name)
        try:
            if self.is_local:
                os.makedirs(os.path.dirname(new_path), exist_ok=True)
                os.replace(path, new_path)
            else:
                self._files.cp_file(path, new_path)
                self.delete(name)
        except FileNotFoundError:
            if not self.exists(new_name):
                raise

    def delete(self, name: str) -> None:
        with suppress(FileNotFoundError):
            self._files.rm_file(self._path(name))

    def delete_folder(self, folder: str) -> None:
        if not self.is_local:
            self.each(self.delete, self.names(folder))
            return
        shutil.rmtree(self._path(folder), ignore_errors=True)
        with suppress(OSError):  # the parent goes too, unless it holds something else
            os.rmdir(os.path.dirname(self._path(folder)))

    def each(self, action: Callable[[T], R], items: Iterable[T]) -> list[R]:
        """The results of an action on many files. Requests to an object store overlap."""
        if self.is_local:
            return [action(item) for item in items]
        with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as pool:
            return list(pool.map(action, items))
