"""Builds a document from tokens and bracketed mentions, which is what both CoNLL formats hold."""

from collections import defaultdict

from korcoref_core.errors import InputError
from korcoref_core.labelled.document import LabelledDocument, Span


class BracketedDocument:
    def __init__(self, path: str, line: int, name: str) -> None:
        self.path, self.line, self.name = path, line, name
        self.tokens: list[Span] = []
        self.gap = ""  # what comes before the next token
        self._pieces: list[str] = []
        self._open: dict[str, list[tuple[int, int]]] = defaultdict(list)  # first token and line, by entity
        self._clusters: dict[str, list[Span]] = {}

    def add_token(self, form: str, gap_after: str = " ") -> None:
        start = (self.tokens[-1][1] if self.tokens else 0) + len(self.gap)
        self._pieces += [self.gap, form]
        self.tokens.append((start, start + len(form)))
        self.gap = gap_after

    def open(self, entity: str, line: int, on_next_token: bool = False) -> None:
        self._clusters.setdefault(entity, [])
        self._open[entity].append((len(self.tokens) - 1 + on_next_token, line))

    def close(self, entity: str, line: int) -> None:
        if not self._open[entity]:
            raise InputError(
                f"{self.path}, line {line}: a bracket of entity {entity} closes but never opened"
            )
        first, _ = self._open[entity].pop()
        if first < len(self.tokens):  # else it held only dropped words
            self._clusters[entity].append((self.tokens[first][0], self.tokens[-1][1]))

    def finish(self, ending: str = "") -> LabelledDocument:
        for entity, brackets in self._open.items():
            for _, line in brackets:
                raise InputError(f"{self.path}, line {line}: a bracket of entity {entity} is never closed")
        clusters = [sorted(cluster) for cluster in self._clusters.values() if cluster]
        text = "".join(self._pieces) + ending
        return LabelledDocument(self.name, text, clusters, f"{self.path}, line {self.line}", self.tokens)
