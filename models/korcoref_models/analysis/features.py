"""Turns documents into the arrays that the encoder reads: one row of ids per morpheme."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

from korcoref_core.document import Document
from korcoref_models.analysis.gazetteer import N_CODES, Gazetteer, SpanHasher, code_points, load_gazetteer
from korcoref_models.batching import Indices
from korcoref_models.vectors import MorphemeVectors, load_vectors

_NOMINAL_TAGS = "NNG NNP NNB NR SL SH SN XPN XSN XR MM".split()  # noqa: SIM905
TAGS = ["", *_NOMINAL_TAGS] + (  # noqa: SIM905
    "NP VV VA VX VCP VCN MAG MAJ IC JKS JKC JKG JKO JKB JKV JKQ JX JC EP EF EC ETN ETM XSV XSA XSM "
    "SF SP SS SSO SSC SE SO SW SB UN W_URL W_EMAIL W_HASHTAG W_MENTION W_SERIAL W_EMOJI Z_CODA Z_SIOT"
).split()
_TAG_IDS = {tag: number for number, tag in enumerate(TAGS)}

_LONGEST_SHAPE = 7
_LONGEST_TITLE = 7  # morphemes
N_SYLLABLES = 2500

# The columns, and how many values each one after the first can take.
MORPHEME, TAG, FIRST_SYLLABLE, LAST_SYLLABLE, SHAPE, TITLE, TITLE_START, TITLE_END = range(8)
COLUMN_SIZES = [len(TAGS), N_SYLLABLES, N_SYLLABLES, 2 * (_LONGEST_SHAPE + 1), N_CODES, N_CODES, N_CODES]


@dataclass(frozen=True)
class Sentences:
    """Sentence s has rows `bounds[s]` to `bounds[s + 1]`. A row with an odd SHAPE starts a word."""

    rows: NDArray[np.int32]
    bounds: Indices

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @property
    def lengths(self) -> Indices:
        return np.diff(self.bounds)

    @classmethod
    def concatenate(cls, parts: Sequence["Sentences"]) -> "Sentences":
        lengths = np.concatenate([[0], *(part.lengths for part in parts)])
        return cls(np.concatenate([part.rows for part in parts]), lengths.cumsum())


@cache
def _syllable_ids() -> NDArray[np.int32]:
    """An id for each common syllable and mark, and one for each other script. Digits share one."""
    ids = np.zeros(0x10000, np.int32)
    for number, (low, high) in enumerate([(0xAC00, 0xD7A4), (0x3400, 0xA000), (0x3040, 0x3100), (48, 58)], 1):
        ids[low:high] = number
    common = bytes(b for row in range(0xB0, 0xC9) for cell in range(0xA1, 0xFF) for b in (row, cell))
    marks = [chr(c) for c in range(33, 127) if not chr(c).isdigit()] + list(
        "‘’“”「」『』《》〈〉·…ㅋㅎㅠㅜㅇ"
    )
    known = code_points(common.decode("euc-kr") + "".join(marks))
    ids[known] = np.arange(5, 5 + len(known))
    return ids


def flat(columns: Sequence[Sequence[int]], shifts: Iterable[int]) -> Indices:
    """One array from a column of each document, each moved by its document's shift."""
    lengths = [len(column) for column in columns]
    values = np.fromiter(chain.from_iterable(columns), np.int64, sum(lengths))
    return values + np.repeat(np.fromiter(shifts, np.int64, len(columns)), lengths)


@dataclass(frozen=True)
class Featurizer:
    vectors: MorphemeVectors
    gazetteer: Gazetteer

    @classmethod
    def load(cls, folder: str | None) -> "Featurizer":
        return cls(load_vectors(folder), load_gazetteer(folder))

    def __call__(self, documents: Sequence[Document]) -> Sentences:
        """The sentences of all the documents, in order."""
        characters = code_points("".join(d.clean.text for d in documents) + " ")
        text_shifts = np.cumsum([0, *(len(d.clean.text) for d in documents)])
        row_shifts = np.cumsum([0, *(len(d.morphemes) for d in documents)])
        starts = flat([d.morphemes.starts for d in documents], text_shifts)
        ends = flat([d.morphemes.ends for d in documents], text_shifts)
        sentence_rows = [[d.words.bounds[word] for word in d.sentence_bounds[:-1]] for d in documents]
        bounds = np.append(flat(sentence_rows, row_shifts), len(starts))
        tags = list(chain.from_iterable(d.morphemes.tags for d in documents))

        rows = np.zeros((len(starts), 1 + len(COLUMN_SIZES)), np.int32)
        rows[:, MORPHEME] = self.vectors.ids(chain.from_iterable(d.morphemes.forms for d in documents), tags)
        rows[:, TAG] = np.fromiter(map(_TAG_IDS.get, tags, repeat(0)), np.int32, len(tags))
        rows[:, FIRST_SYLLABLE] = _syllable_ids().take(characters[starts], mode="clip") * (ends > starts)
        rows[:, LAST_SYLLABLE] = _syllable_ids().take(characters[ends - 1], mode="clip") * (ends > starts)
        rows[:, SHAPE] = 2 * (ends - starts).clip(0, _LONGEST_SHAPE)
        rows[flat([d.words.bounds[:-1] for d in documents], row_shifts), SHAPE] += 1
        sentences = Sentences(rows, bounds)
        self._mark_titles(sentences, SpanHasher(characters), starts, ends)
        return sentences

    def _mark_titles(self, sentences: Sentences, hasher: SpanHasher, starts: Indices, ends: Indices) -> None:
        """Notes the title that each morpheme is, and the longest that it starts and ends."""
        rows = sentences.rows
        nominal = (rows[:, TAG] > 0) & (rows[:, TAG] <= len(_NOMINAL_TAGS))
        sentence_end = np.repeat(sentences.bounds[1:], sentences.lengths)
        firsts = nominal.nonzero()[0]
        rows[firsts, TITLE] = self.gazetteer.codes(hasher(starts[firsts], ends[firsts]))
        for extra in range(1, _LONGEST_TITLE):
            firsts = firsts[firsts + extra < sentence_end[firsts]]
            first = firsts[nominal[firsts + extra]]
            codes = self.gazetteer.codes(hasher(starts[first], ends[first + extra]))
            first, codes = first[codes > 0], codes[codes > 0]
            rows[first, TITLE_START] = rows[first + extra, TITLE_END] = codes
