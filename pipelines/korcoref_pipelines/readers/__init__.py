"""Finds input files and streams their records. Imports neither Beam nor torch."""

from korcoref_pipelines.readers.options import (
    ReadOptions,
    add_read_options,
    add_text_options,
    read_options_from,
)
from korcoref_pipelines.readers.reading import read_source, read_text
from korcoref_pipelines.readers.records import Record, Rejected
from korcoref_pipelines.readers.sources import Source, find_sources

__all__ = [
    "ReadOptions",
    "Record",
    "Rejected",
    "Source",
    "add_read_options",
    "add_text_options",
    "find_sources",
    "read_options_from",
    "read_source",
    "read_text",
]
