"""A knowledge base: one safetensors file of flat arrays, which workers memory-map."""

import json
import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import fsspec
import numpy as np
import safetensors.numpy
from fsspec.implementations.local import LocalFileSystem
from numpy.typing import NDArray

from korcoref_core.errors import UsageError
from korcoref_core.knowledge.names import SPELLING_BITS, name_code
from korcoref_core.knowledge.terms import TERM_BYTES
from korcoref_models.batching import Indices
from korcoref_models.settings import SHIPPED_KB

FILE_NAME = "kb.safetensors"
FORMAT_VERSION = 1
LOG_STEPS = 16  # counts are stored as round(LOG_STEPS * log(1 + count)), in a byte

_TERM_WEIGHTS = 1 << 8 * np.arange(TERM_BYTES, dtype=np.int32)


@dataclass(frozen=True)
class KnowledgeBase:
    """Page p has the part of a flat array between `bounds[p]` and `bounds[p + 1]`."""

    # Names, sorted by code. One that leads nowhere has page -1.
    name_codes: NDArray[np.int64]
    name_kinds: NDArray[np.uint8]
    name_pages: NDArray[np.int32]
    # Pages. A label is the UTF-8 of the id, a NUL and the title.
    labels: NDArray[np.uint8]
    label_bounds: NDArray[np.int32]
    terms: NDArray[np.uint8]  # TERM_BYTES columns, little-endian
    term_bounds: NDArray[np.int32]
    qualifier_terms: NDArray[np.uint8]  # how many of the first terms come from the title's bracket
    log_lengths: NDArray[np.uint8]
    log_mentions: NDArray[np.uint8]
    life_spans: NDArray[np.bool_]
    descriptions: NDArray[np.uint8]  # both empty where descriptions were not kept
    description_bounds: NDArray[np.int64]
    # Whether it is large enough, and has the lengths, to tell famous pages from obscure ones.
    encyclopedic: bool

    def __len__(self) -> int:
        return len(self.log_lengths)

    def id_and_title(self, page: int) -> tuple[str, str]:
        page_id, _, title = _string(self.labels, self.label_bounds, page).partition("\0")
        return page_id, title

    def description(self, page: int) -> str | None:
        kept = len(self.description_bounds) > 0
        return _string(self.descriptions, self.description_bounds, page) if kept else None

    def find(self, names: Sequence[str]) -> tuple[Indices, Indices, NDArray[np.bool_]]:
        """For each match: which of `names`, its row in the name arrays, and whether it is spelt alike."""
        codes = np.fromiter(map(name_code, names), np.int64, len(names))
        lowest = codes >> SPELLING_BITS << SPELLING_BITS
        starts = np.searchsorted(self.name_codes, lowest)
        counts = np.searchsorted(self.name_codes, lowest + (1 << SPELLING_BITS)) - starts
        which = np.repeat(np.arange(len(names)), counts)
        rows = np.arange(len(which)) + (starts - counts.cumsum() + counts)[which]
        return which, rows, self.name_codes[rows] == codes[which]

    def padded_terms(self, pages: Indices, width: int) -> NDArray[np.int32]:
        cells = self.term_bounds[pages][:, None] + np.arange(width)
        real = cells < self.term_bounds[pages + 1][:, None]
        terms = np.zeros(cells.shape, np.int32)
        terms[real] = self.terms.take(cells[real], axis=0) @ _TERM_WEIGHTS
        return terms

    def save(self, folder: str) -> None:
        """Replaces the folder's knowledge base in one step, so a failure leaves the old one whole."""
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        header = json.dumps({"format_version": FORMAT_VERSION, "encyclopedic": arrays.pop("encyclopedic")})
        filesystem, root = fsspec.url_to_fs(folder)
        filesystem.makedirs(root, exist_ok=True)
        path = posixpath.join(root, FILE_NAME)
        filesystem.pipe_file(path + ".partial", safetensors.numpy.save(arrays, {"korcoref": header}))
        filesystem.mv(path + ".partial", path)

    @classmethod
    def open(cls, folder: str | None = None) -> "KnowledgeBase":
        """A folder of None is the shipped one. A remote file is first copied to a temporary folder."""
        url = posixpath.join(str(folder or SHIPPED_KB), FILE_NAME)
        filesystem, path = fsspec.url_to_fs(url)
        try:
            if not isinstance(filesystem, LocalFileSystem):
                path = fsspec.open_local(f"simplecache::{url}")
            # Only as torch tensors does safetensors map the file and not copy it.
            with safetensors.safe_open(path, "pt") as file:
                header: Mapping[str, Any] = json.loads((file.metadata() or {})["korcoref"])
                if header["format_version"] > FORMAT_VERSION:
                    raise UsageError(f"{url} was written by a newer korcoref: upgrade to read it")
                arrays = {name: file.get_tensor(name).numpy() for name in file.keys()}  # noqa: SIM118
            return cls(**arrays, encyclopedic=header["encyclopedic"])
        except (OSError, KeyError, safetensors.SafetensorError) as error:
            raise UsageError(f"{folder} is not a knowledge base from `korcoref kb build`: {error}") from error


def _string(data: NDArray[np.uint8], bounds: NDArray[np.integer[Any]], index: int) -> str:
    return data[bounds[index] : bounds[index + 1]].tobytes().decode()
