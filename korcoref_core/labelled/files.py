"""Reads a labelled file in whichever format it has."""

from collections.abc import Iterator
from itertools import chain

from korcoref_core.files import read_lines
from korcoref_core.labelled.conll2012 import BEGIN, parse_conll2012
from korcoref_core.labelled.corefud import parse_corefud
from korcoref_core.labelled.document import LabelledDocument
from korcoref_core.labelled.json_lines import parse_json_lines


def read_labelled(path: object) -> Iterator[LabelledDocument]:
    """The documents of a JSON lines, CorefUD or CoNLL-2012 file, told apart by how it opens."""
    lines = enumerate(read_lines(str(path)), 1)
    opening = []
    for number, line in lines:
        opening.append((number, line))
        if line.strip() and not line.startswith("#"):
            break
    if any(BEGIN.match(line) for _, line in opening):
        parse = parse_conll2012
    elif opening and opening[-1][1].lstrip().startswith("{"):
        parse = parse_json_lines
    else:
        parse = parse_corefud
    yield from parse(str(path), chain(opening, lines))
