"""CorefUD: CoNLL-U whose last column holds bracketed mentions, `Entity=(e1--2` ... `Entity=e1)`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise, repeat

import fsspec

from korcoref_core.errors import InputError
from korcoref_core.labelled.brackets import BracketedDocument
from korcoref_core.labelled.document import LabelledDocument, Span, partition
from korcoref_core.labelled.particles import without_particles

_NEWDOC = re.compile(r"#\s*newdoc(?:\s+id\s*=(.*))?")
_BRACKET = re.compile(r"\(([^-()]+)[^()]*(\))?|([^()]+)\)")
_PART = re.compile(r"(.*)\[(\d+)/(\d+)\]")
# Marks our own files, whose spans are already as meant.
_EXACT = "# mention_spans = exact"
_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n"}
_UNESCAPES = {escape: space for space, escape in _ESCAPES.items()}


def parse_corefud(path: str, lines: Iterable[tuple[int, str]]) -> Iterator[LabelledDocument]:
    reader = _Reader(path, 1, "1")
    count, declared = 0, False
    for number, line in lines:
        if newdoc := _NEWDOC.match(line):
            if declared or reader.tokens:
                count += 1
                yield reader.result()
            reader, declared = _Reader(path, number, (newdoc[1] or str(count + 1)).strip()), True
        elif line.strip() == _EXACT:
            reader.exact = True
        elif not line.strip():
            reader.end_sentence()
        elif not line.startswith("#"):
            reader.add_line(line.rstrip("\r\n"), number)
    if declared or reader.tokens:
        yield reader.result()


class _Reader(BracketedDocument):
    exact = False
    _last_joined_word = 0  # of the current multiword token

    def add_line(self, line: str, number: int) -> None:
        columns = line.split("\t")
        if len(columns) != 10 or not re.fullmatch(r"\d+([-.]\d+)?", columns[0]):
            raise InputError(
                f"{self.path}, line {number}: expected JSON lines, CoNLL-2012 (#begin document) "
                "or CoNLL-U (a word number and nine more columns, parted by tabs)"
            )
        index, form = columns[:2]
        misc = dict(item.partition("=")[::2] for item in columns[9].split("|"))
        dropped = "." in index
        if "-" in index or (not dropped and int(index) > self._last_joined_word):
            self.gap += _unescaped(misc.get("SpacesBefore", ""))
            usual = "" if misc.get("SpaceAfter") == "No" else " "
            self.add_token(form, _unescaped(misc.get("SpacesAfter", usual)))
            self._last_joined_word = int(index.rpartition("-")[2])
        for opened, closed_too, closed in _BRACKET.findall(misc.get("Entity", "")):
            entity = opened or closed
            # A mention in several parts runs from its first part to its last.
            parts = _PART.fullmatch(entity)
            entity, part, last_part = parts.groups() if parts else (entity, "1", "1")
            if opened and part == "1":
                self.open(entity, number, on_next_token=dropped)
            if (closed or closed_too) and part == last_part:
                self.close(entity, number)

    def end_sentence(self) -> None:
        self._last_joined_word = 0

    def result(self) -> LabelledDocument:
        return self.finish(self.gap) if self.exact else without_particles(self.finish())


def _unescaped(spaces: str) -> str:
    return re.sub(
        r"\\u([0-9A-Fa-f]{4})|\\.",
        lambda escape: chr(int(escape[1], 16)) if escape[1] else _UNESCAPES.get(escape[0], " "),
        spaces,
    )


def _escaped(spaces: str) -> str:
    return "".join(_ESCAPES.get(space, f"\\u{ord(space):04X}") for space in spaces)


def write_corefud(
    path: object, documents: Iterable[LabelledDocument], others: Iterable[LabelledDocument] | None = None
) -> None:
    """Writes eojeols, cut where a mention starts or ends, each a dependent of the next.

    The official scorer needs the same words in both its files, so they are also cut at the mentions of
    `others`: the same texts in the same order.
    """
    partners: Iterable[LabelledDocument | None] = repeat(None) if others is None else others
    with fsspec.open(str(path), "wt", "infer", encoding="utf-8", errors="replace") as file:
        for number, (document, other) in enumerate(zip(documents, partners), 1):
            spans = [*chain(*document.clusters), *chain(*(other.clusters if other else ()))]
            file.writelines(line + "\n" for line in _lines(document, number, spans))


def _lines(document: LabelledDocument, number: int, spans: Sequence[Span]) -> Iterator[str]:
    text = document.text
    cuts = sorted({*chain(*spans), *chain(*(word.span() for word in re.finditer(r"\S+", text)))})
    tokens = [(start, end) for start, end in pairwise(cuts) if not text[start].isspace()]
    document = replace(document, tokens=tokens)
    brackets = _brackets(document, number)
    inside_mention = {at for span in spans for at in document.token_range(span)[:-1]}

    yield f"# newdoc id = {' '.join(document.id.split())}"
    yield "# global.Entity = eid-etype-head-other"
    yield _EXACT
    gaps = [text[end:start] for (_, end), (start, _) in pairwise([*tokens, (len(text), 0)])]
    stops = [
        at + 1
        for at, ((_, end), gap) in enumerate(zip(tokens[:-1], gaps))
        if at not in inside_mention and ("\n" in gap or (gap and text[end - 1] in ".!?"))
    ]
    for sentence, (first, stop) in enumerate(pairwise([0, *stops, len(tokens)] if tokens else []), 1):
        yield f"# sent_id = {number}-{sentence}"
        yield f"# text = {' '.join(text[tokens[first][0] : tokens[stop - 1][1]].split())}"
        for index, at in enumerate(range(first, stop), 1):
            start, end = tokens[at]
            misc = [f"Entity={brackets[at]}"] if at in brackets else []
            if gaps[at] != " ":
                misc.append(f"SpacesAfter={_escaped(gaps[at])}" if gaps[at] else "SpaceAfter=No")
            if at == 0 and start:
                misc.append(f"SpacesBefore={_escaped(text[:start])}")
            arc = "0\troot" if at == stop - 1 else f"{index + 1}\tdep"
            yield f"{index}\t{text[start:end]}\t_\tX\t_\t_\t{arc}\t_\t{'|'.join(misc) or '_'}"
        yield ""


def _brackets(document: LabelledDocument, number: int) -> dict[int, str]:
    """The Entity value of each token: what closes, innermost first, then what opens, outermost first."""
    mentions = [
        (document.token_range(span), f"d{number}e{entity}")
        for entity, cluster in enumerate(partition(document.clusters), 1)
        for span in cluster
    ]
    brackets: dict[int, str] = defaultdict(str)
    for tokens, entity in sorted(mentions, key=lambda mention: (mention[0].start, -mention[0].stop)):
        brackets[tokens[0]] += f"({entity}--{len(tokens)}"
        if len(tokens) == 1:
            brackets[tokens[0]] += ")"
        else:
            brackets[tokens[-1]] = f"{entity})" + brackets[tokens[-1]]
    return brackets
