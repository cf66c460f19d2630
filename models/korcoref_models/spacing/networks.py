"""The paper's two taggers (Yoon et al. 2018), and its Bi-LSTM-CRF with Kiwi's lexicon added."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from korcoref_models.crf import Crf
from korcoref_models.vectors import MorphemeVectors, load_vectors

UNKNOWN = 1  # symbol 0 is the line break, which also pads
MAX_SYMBOLS = 4096
_PRIME = 2**31 - 1


@dataclass(frozen=True)
class Shape:
    architecture: str  # crf, bilstm-crf or lexicon-bilstm-crf
    alphabet: str  # the characters of symbols 2 and up
    hidden: int = 128
    layers: int = 1
    styles: int = 1  # corpora differ in their conventions: each trains a style, and the first is used


def _shifted(values: Tensor, by: int) -> Tensor:
    """At each step, the value `by` steps later, or zero beyond the ends."""
    return pad(values, (*[0, 0] * (values.dim() - 2), -by, by))


def _ngram_keys(symbols: Tensor, longest: int) -> list[Tensor]:
    """For n from 1, a key for the n-gram that starts at each step."""
    keys = [symbols]
    for n in range(1, longest):
        keys.append(keys[-1] * MAX_SYMBOLS + _shifted(symbols, n))
    return keys


class Tagger(nn.Module):
    """Scores B against I. Subclasses take (batch, time) symbols, the spaces found, and a style a row."""

    symbol_of: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.crf = Crf(2)
        symbol_of = torch.full((0x10000,), UNKNOWN)
        symbol_of[[ord(character) for character in shape.alphabet]] = torch.arange(len(shape.alphabet)) + 2
        symbol_of[ord("\n")] = 0
        self.register_buffer("symbol_of", symbol_of, persistent=False)


def emissions(scores: Tensor) -> Tensor:
    """Tag 0 is I and tag 1 is B."""
    return pad(scores[..., None], (1, 0))


class NgramCrf(Tagger):
    """A hashed weight for each n-gram within three characters that contains the current one.

    Digits share one symbol and padding marks a sentence's ends, which gives the paper's other features.
    """

    _REACH = 3
    _DENSITIES = 8

    def __init__(self, shape: Shape, dropout: float) -> None:
        super().__init__(shape)
        self.weights = nn.Parameter(torch.zeros(2048, 1024))  # a matrix, so that it is stored as int8
        self.evidence = nn.Parameter(torch.zeros(self._DENSITIES, 2))
        self.style = nn.Parameter(torch.zeros(shape.styles))
        self.dropout = nn.Dropout(dropout)

    def forward(self, symbols: Tensor, spaced: Tensor, styles: Tensor) -> Tensor:
        hashes = []
        for left in range(self._REACH + 1):
            key = torch.full_like(symbols, left + 1)
            for offset in range(-left, self._REACH + 1):
                key = (key * MAX_SYMBOLS + _shifted(symbols, offset)) % _PRIME * 48271 % _PRIME
                if offset >= 0:
                    hashes.append(key)
        slots = torch.stack(hashes, 2) % self.weights.numel()
        weights = self.weights.flatten().gather(0, slots.flatten()).view_as(slots)
        # The absence of a space says much where spaces are frequent, and nothing where there are none.
        density = spaced.sum(1, keepdim=True) / (symbols > 0).sum(1, keepdim=True)
        bucket = (density * 24).ceil().long().clamp(max=self._DENSITIES - 1)
        without, with_space = self.evidence[bucket].unbind(2)
        return (
            self.dropout(weights).sum(2) + torch.where(spaced, with_space, without) + self.style[styles, None]
        )


class LexiconFeatures(nn.Module):
    """The vectors of the known morphemes that start and end at each character, and its hashed bigram."""

    _LONGEST = 5  # what an int64 key holds
    _COLUMNS = 48
    _BIGRAMS = 24_571

    keys: Tensor
    table: Tensor

    def __init__(self, alphabet: str, vectors: MorphemeVectors, width: int) -> None:
        super().__init__()
        symbol_of = {character: symbol for symbol, character in enumerate(alphabet, 2)}
        keys, rows = [], []
        for (form, _), row in vectors.rows.items():
            if 2 <= len(form) <= self._LONGEST and all(character in symbol_of for character in form):
                key = 0
                for character in form:
                    key = key * MAX_SYMBOLS + symbol_of[character]
                keys.append(key)
                rows.append(row)
        # The last key, above all others, has the zero vector.
        unique, entry = torch.tensor([*keys, 2**62]).unique(return_inverse=True)
        table = torch.zeros(len(unique), self._COLUMNS)
        table.index_add_(0, entry, vectors.table[[*rows, 0], : self._COLUMNS])
        table = pad(table / entry.bincount()[:, None].sqrt(), (0, 1), value=1.0)
        self.register_buffer("keys", unique, persistent=False)
        self.register_buffer("table", table, persistent=False)
        self.projections = nn.ModuleList(
            nn.Linear(self._COLUMNS + 1, 2 * width, bias=False) for _ in range(2, self._LONGEST + 1)
        )
        self.bigrams = nn.Embedding(self._BIGRAMS, 16)
        nn.init.normal_(self.bigrams.weight, std=0.1)
        self.bigram_projection = nn.Linear(32, width, bias=False)

    def forward(self, symbols: Tensor) -> Tensor:
        ngrams = _ngram_keys(symbols, self._LONGEST)[1:]
        bigrams = self.bigrams(ngrams[0] % self._BIGRAMS)
        features = self.bigram_projection(torch.cat([bigrams, _shifted(bigrams, -1)], 2))
        for reach, (keys, projection) in enumerate(zip(ngrams, self.projections), 1):
            entries = torch.searchsorted(self.keys, keys)
            found = self.table[entries] * (self.keys[entries] == keys)[..., None]
            starting, ending = projection(found).chunk(2, 2)
            features = features + starting + _shifted(ending, -reach)
        return features


class BiLstmCrf(Tagger):
    def __init__(self, shape: Shape, dropout: float, vectors: MorphemeVectors | None) -> None:
        super().__init__(shape)
        width = 128 if vectors else 200
        self.embedding = nn.Embedding(len(shape.alphabet) + 2, width)
        self.evidence = nn.Parameter(torch.randn(width))
        self.style = nn.Parameter(torch.zeros(shape.styles, width))
        self.lexicon = LexiconFeatures(shape.alphabet, vectors, width) if vectors else None
        self.dropout = nn.Dropout(dropout)
        between = dropout if shape.layers > 1 else 0
        self.lstm = nn.LSTM(
            width, shape.hidden, shape.layers, batch_first=True, dropout=between, bidirectional=True
        )
        self.output = nn.Sequential(nn.Linear(4 * shape.hidden, 64), nn.ReLU(), nn.Linear(64, 1))
        nn.init.normal_(self.embedding.weight, std=0.5)

    def forward(self, symbols: Tensor, spaced: Tensor, styles: Tensor) -> Tensor:
        inputs = self.embedding(symbols)
        if self.lexicon:
            inputs = inputs + self.lexicon(symbols)
        inputs = self.dropout(inputs) + spaced[..., None] * self.evidence + self.style[styles, None]
        states = self.dropout(self.lstm(inputs)[0])
        return self.output(torch.cat([_shifted(states, -1), states], 2))[..., 0]


def build_tagger(shape: Shape, model: str | None, dropout: float = 0.0) -> Tagger:
    if shape.architecture == "crf":
        return NgramCrf(shape, dropout)
    return BiLstmCrf(
        shape, dropout, load_vectors(model) if shape.architecture.startswith("lexicon") else None
    )
