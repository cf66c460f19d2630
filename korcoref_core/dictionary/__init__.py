"""A user's corrections: names and aliases, names never to merge, and strings to ignore."""

from korcoref_core.dictionary.corrections import CORRECTIONS
from korcoref_core.dictionary.entries import Dictionary, load_dictionary

__all__ = ["CORRECTIONS", "Dictionary", "load_dictionary"]
