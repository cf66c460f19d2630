"""Reads treebanks as head-final trees over eojeols."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from korcoref_core.errors import InputError
from korcoref_core.files import read_lines

_KLUE_COLUMNS = 6
_OPENERS = frozenset("([{<‘“「『《〈`")


class Tree(NamedTuple):
    words: list[str]
    heads: list[int]  # a later word, from 0; -1 for the root
    labels: list[str]

    @property
    def is_sejong(self) -> bool:
        """Sejong's labels are in capitals, and UD's are not."""
        return self.labels[-1].isupper()


def read_trees(path: str) -> list[Tree]:
    """The trees of a KLUE-DP file or a CoNLL-U file, which keep their own labels."""
    trees = []
    for line, rows in _sentences(path):
        try:
            if len(rows[0]) == _KLUE_COLUMNS:
                trees.append(Tree([r[1] for r in rows], [int(r[4]) - 1 for r in rows], [r[5] for r in rows]))
            else:
                trees.append(_eojeol_tree(rows))
        except (ValueError, IndexError) as error:
            raise InputError(f"{path}, line {line}: not a KLUE-DP or CoNLL-U sentence: {error}") from error
    return trees


def _sentences(path: str) -> Iterator[tuple[int, list[list[str]]]]:
    for filled, block in groupby(enumerate(read_lines(path), 1), lambda line: bool(line[1].strip())):
        lines = [(number, line.split("\t")) for number, line in block if not line.startswith("#")]
        if filled and lines:
            # Ranges (1-2) and empty nodes (1.1) are not words.
            yield lines[0][0], [row for _, row in lines if "-" not in row[0] and "." not in row[0]]


def _eojeol_tree(rows: list[list[str]]) -> Tree:
    """Joins punctuation and stray particles to their eojeol, which takes its last real token's arc."""
    head_column = 6 if rows[0][6].isdigit() else 5  # the KAIST release has no XPOS column
    heads = [int(row[head_column]) - 1 for row in rows]
    is_word = [row[3] != "PUNCT" or heads[token] < 0 for token, row in enumerate(rows)]
    for token in range(len(rows)):
        for _ in rows:  # bounded, in case of a cycle
            if heads[token] < 0 or is_word[heads[token]]:
                break
            heads[token] = heads[heads[token]]
    labels = [row[head_column + 1].partition(":")[0] for row in rows]
    _make_head_final(heads, labels, [token for token, real in enumerate(is_word) if real])

    words: list[str] = []
    word_of, last_token = [], {}
    for token, (row, joined) in enumerate(zip(rows, _joins(rows, marks_spaces=head_column == 6))):
        if not words or (not joined and len(words) - 1 in last_token and any(is_word[token:])):
            words.append("")
        words[-1] += row[1].replace(" ", "")
        word_of.append(len(words) - 1)
        if is_word[token]:
            last_token[word_of[-1]] = token
    tokens = [last_token[word] for word in range(len(words))]
    word_heads = [max(word_of[heads[token]], word + 1) for word, token in enumerate(tokens)]
    return Tree(words, [*word_heads[:-1], -1], [labels[token] for token in tokens])


def _joins(rows: list[list[str]], marks_spaces: bool) -> list[bool]:
    """Whether each token is written against the one before it."""
    if marks_spaces:
        return [False] + ["SpaceAfter=No" in row[-1] for row in rows[:-1]]
    return [False] + [
        before[1] in _OPENERS
        or (row[3] == "PUNCT" and row[1] not in _OPENERS)
        or (before[3] == "PUNCT" and row[3] == "ADP")
        for before, row in pairwise(rows)
    ]


def _make_head_final(heads: list[int], labels: list[str], tokens: list[int]) -> None:
    """Turns a head and the dependents after it into a chain, whose last word takes the head's arc."""
    for head in tokens:
        chain = [head] + [token for token in tokens if token > head and heads[token] == head]
        arc = heads[head], labels[head]
        for token, following in pairwise(chain):
            heads[token], labels[token] = following, labels[following]
        heads[chain[-1]], labels[chain[-1]] = arc
