"""Reads the chunk corpus of the thesis's authors (CoNLL-C), with its Sejong morphemes written as Kiwi's."""

import html
from itertools import groupby

from korcoref_core.chunks import Chunk, TaggedSentence
from korcoref_core.errors import InputError
from korcoref_core.files import read_lines

_COLUMNS = 5
_FINAL_JAMO = str.maketrans("ㄴㄹㅁㅂ", "ᆫᆯᆷᆸ")
_OPENERS, _QUOTES = "([{<‘“「『《〈", "'\"`"


def read_chunk_corpus(path: str) -> list[tuple[TaggedSentence, list[Chunk]]]:
    sentences = []
    for filled, block in groupby(enumerate(read_lines(path), 1), lambda line: bool(line[1].strip())):
        rows = {number: line.split("\t") for number, line in block if not line.startswith("#")}
        if filled and rows:
            for number, row in rows.items():
                if len(row) != _COLUMNS:
                    raise InputError(f"{path}, line {number}: expected {_COLUMNS} columns, not {len(row)}")
            sentences.append(_sentence(list(rows.values())))
    return sentences


def _sentence(rows: list[list[str]]) -> tuple[TaggedSentence, list[Chunk]]:
    forms, tags, opens_word = sentence = TaggedSentence([], [], [])
    chunks: list[Chunk] = []
    spaced = True
    for _, form, tag, space_after, label in rows:
        form = html.unescape(form)
        continues = label.startswith("I") and bool(chunks)
        after_root = tags[-1:] == ["XR"]
        if after_root and tag == "XSV" and len(forms[-1]) == 1 and continues:  # Kiwi has 위하 whole
            forms[-1], tags[-1] = forms[-1] + form, "VV"
        else:
            if after_root and tag == "XSV":
                tags[-1] = "NNG"
            if tag == "SS":
                tag = "SSO" if form in _OPENERS or (form in _QUOTES and spaced) else "SSC"
            elif tag[0] in "EJ":
                form = form.translate(_FINAL_JAMO)
                if tag[0] == "E":  # Kiwi ignores vowel harmony
                    form = {"아": "어", "았": "었"}.get(form[0], form[0]) + form[1:]
            forms.append(form)
            tags.append(tag)
            opens_word.append(spaced)
        last = len(forms) - 1
        chunks.append(chunks.pop()._replace(last=last) if continues else Chunk(last, last, label[2:]))
        spaced = space_after == "1"
    return sentence, chunks
