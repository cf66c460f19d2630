"""The CoNLL-2012 format: a token a line, the word in the fourth column and the brackets in the last."""

import re
from collections.abc import Iterable, Iterator

from korcoref_core.errors import InputError
from korcoref_core.labelled.brackets import BracketedDocument
from korcoref_core.labelled.document import LabelledDocument
from korcoref_core.labelled.particles import without_particles

BEGIN = re.compile(r"#\s*begin document\s*(?:\((.*)\);?\s*(?:part\s+(\d+))?|(.*))")
_END = re.compile(r"#\s*end document")
_BRACKET = re.compile(r"(\()?([^()|]+)(\))?")


def parse_conll2012(path: str, lines: Iterable[tuple[int, str]]) -> Iterator[LabelledDocument]:
    document = None
    for number, line in lines:
        if begin := BEGIN.match(line):
            if document:
                break
            name, part, bare_name = begin.groups()
            name = name or (bare_name or "").strip()
            document = BracketedDocument(path, number, f"{name}_{int(part)}" if part and int(part) else name)
        elif not (columns := line.split()):
            if document and document.tokens:
                document.gap = "\n"
        elif document and _END.match(line):
            yield without_particles(document.finish())
            document = None
        elif not line.startswith("#"):
            if not document:
                raise InputError(f"{path}, line {number}: a token outside #begin document ... #end document")
            # Files made only to be scored often leave the word out.
            document.add_token(columns[3] if len(columns) > 4 else columns[-2:][0] if columns[1:] else "_")
            _add_brackets(document, columns[-1], number)
    if document:
        raise InputError(f"{path}, line {document.line}: document {document.name!r} has no #end document")


def _add_brackets(document: BracketedDocument, column: str, line: int) -> None:
    if column in ("-", "_"):
        return
    for opens, entity, closes in _BRACKET.findall(column):
        if not opens and not closes:
            raise InputError(f"{document.path}, line {line}: {column!r} is not a coreference column")
        if opens:
            document.open(entity, line)
        if closes:
            document.close(entity, line)
