"""Finds the sentences that lack spaces, at a small fraction of a tagger's cost."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from korcoref_models.batching import Indices
from korcoref_models.spacing.characters import LINE_BREAK, Characters, Flags

_SLOTS = 131_071
_SCALE = 16  # log odds are stored as int8

# A sentence's suspicion sums its gaps. Pairs that also occur inside compounds add next to nothing, so that
# a long name is not taken for a run of words; a particle or ending against the next word adds up to 1.9.
_COMPOUND_ODDS = 9.0
_MAX_LOG_ODDS = 4
_PER_SPACE = -0.3
_SUSPECT_ALONE = 3.5
_SHORTEST_UNSPACED = 6  # syllables in a whole sentence without a space
_NEIGHBOURS = 4
_MAX_VOTE = 2.0
_SUSPECT_TOGETHER = 3.5
_CLEAR_AMONG_SUSPECTS = -0.5

_STOPS = [ord(character) for character in ".?!"]
_FINAL_SYLLABLES = [ord(character) for character in "다요"]


class Sentences(NamedTuple):
    """Ranges of characters that tile them all. Each includes its stop or line break."""

    starts: Indices
    ends: Indices
    spaces: Indices
    lacks_spaces: Flags


def _pairs(codes: Indices) -> Indices:
    return (np.roll(codes, 1) * 40_503 + codes) % _SLOTS


def count_space_odds(characters: Characters) -> NDArray[np.int8]:
    """The log odds of a space between each pair of characters, hashed."""
    pairs = _pairs(characters.codes)
    seen = np.bincount(pairs, minlength=_SLOTS)
    spaced = np.bincount(pairs, characters.spaced, _SLOTS)
    odds = np.log((spaced + 1) / (seen - spaced + 2))
    return (odds * _SCALE).round().clip(-127, 127).astype(np.int8)


class Gate:
    def __init__(self, space_odds: NDArray[np.int8]) -> None:
        self._suspicion = np.log1p(np.exp(np.minimum(space_odds / _SCALE, _MAX_LOG_ODDS)) / _COMPOUND_ODDS)

    def __call__(self, characters: Characters, text_starts: Indices) -> Sentences:
        """`text_starts` are the characters that open a text. Texts do not influence each other."""
        codes, spaced = characters.codes, characters.spaced
        hangul = (codes >= ord("가")) & (codes <= ord("힣"))
        follows_hangul = np.roll(hangul, 1)
        line_break = codes == LINE_BREAK
        stop = follows_hangul & np.isin(codes, _STOPS)
        ends = np.flatnonzero(stop | line_break) + 1
        starts = np.append(0, ends)[:-1]

        spaces = np.add.reduceat(spaced, starts) - spaced[starts]
        joined = hangul & follows_hangul & ~spaced
        suspicion = np.add.reduceat(self._suspicion[_pairs(codes)] * joined, starts) + _PER_SPACE * spaces
        syllables = np.add.reduceat(hangul, starts)
        finished = stop[ends - 1] | (np.isin(codes[ends - 2], _FINAL_SYLLABLES) & (syllables > 0))
        unspaced = finished & (spaces == 0) & (syllables >= _SHORTEST_UNSPACED)

        # Writers are consistent, so prose around a sentence votes too. Headings and lists of names do not.
        prose = np.flatnonzero(finished)
        votes = np.where(unspaced, _MAX_VOTE, suspicion.clip(-_MAX_VOTE, _MAX_VOTE))[prose]
        totals = np.append(0, (votes * _SCALE).round().cumsum())
        text_bounds = np.searchsorted(starts[prose], np.append(text_starts, len(codes)))
        text = np.searchsorted(text_starts, starts, side="right") - 1
        here = finished.cumsum() - finished
        left = np.maximum(here - _NEIGHBOURS, text_bounds[text])
        right = np.minimum(here + _NEIGHBOURS + 1, text_bounds[text + 1])
        among_suspects = totals[right] - totals[left] > _SUSPECT_TOGETHER * _SCALE

        lacks = (
            (suspicion > _SUSPECT_ALONE) | unspaced | (among_suspects & (suspicion > _CLEAR_AMONG_SUSPECTS))
        )
        return Sentences(starts, ends, spaces, lacks)
