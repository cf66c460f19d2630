"""Trains a spacing tagger to restore sentences whose spaces were damaged."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

import numpy as np
import torch
from torch import Tensor

from korcoref_models.devices import torch_device
from korcoref_models.model_folder import save_part
from korcoref_models.spacing.characters import LINE_BREAK, Characters, Windows
from korcoref_models.spacing.gate import count_space_odds
from korcoref_models.spacing.networks import MAX_SYMBOLS, UNKNOWN, Shape, Tagger, build_tagger, emissions
from korcoref_models.spacing.tagging import word_starts
from korcoref_models.training.loop import fit

_MIN_CHARACTER_COUNT = 5


@dataclass(frozen=True)
class Recipe:
    architecture: str
    hidden: int
    layers: int
    dropout: float
    steps: int
    batch_characters: int
    seed: int


def train_spacing(
    corpora: Sequence[tuple[list[str], int]], recipe: Recipe, output: str, model: str | None, device: str
) -> None:
    """Each corpus is its sentences and how often an epoch repeats them. The first sets the conventions."""
    torch.manual_seed(recipe.seed)
    shuffler = random.Random(recipe.seed)
    once = Characters.of([sentence for sentences, _ in corpora for sentence in sentences])
    shape = Shape(recipe.architecture, _alphabet(once), recipe.hidden, recipe.layers, len(corpora))
    tagger = build_tagger(shape, model, recipe.dropout).to(torch_device(device))
    lines = [
        (line, style)
        for style, (sentences, repeats) in enumerate(corpora)
        for _ in range(repeats)
        for line in _lines(sentences, shuffler)
    ]
    batches = _batches(lines, recipe, tagger.symbol_of.device)
    peak = 0.02 if recipe.architecture == "crf" else 0.003
    fit("spacing", tagger, (_loss(tagger, *batch) for batch in batches), recipe.steps, peak)
    tensors = {**tagger.state_dict(), "space_odds": torch.from_numpy(count_space_odds(once))}
    save_part(output, "spacing", tensors, asdict(shape))


def _alphabet(characters: Characters) -> str:
    counts = np.bincount(characters.codes)
    counts[LINE_BREAK] = 0
    commonest = np.argsort(-counts, kind="stable")[: MAX_SYMBOLS - 2]
    return "".join(chr(code) for code in commonest if counts[code] >= _MIN_CHARACTER_COUNT)


def _lines(sentences: list[str], shuffler: random.Random) -> Iterator[str]:
    """Mostly single sentences, but also pairs, and fragments such as headings are."""
    for sentence in sentences:
        draw = shuffler.random()
        if draw < 0.15:
            yield f"{sentence} {shuffler.choice(sentences)}"
        elif draw < 0.2:
            words = sentence.split(" ")
            cut = shuffler.randrange(len(words))
            yield from (" ".join(words[:cut]), " ".join(words[cut:]))
        else:
            yield sentence


def _batches(lines: list[tuple[str, int]], recipe: Recipe, device: torch.device) -> Iterator[list[Tensor]]:
    """For ever: codes, true spaces, the mask of real characters, and styles."""
    generator = np.random.default_rng(recipe.seed)
    characters = Characters.of([line for line, _ in lines])
    starts, ends = characters.lines()
    windows = Windows.over(starts, ends)
    styles = np.array([style for _, style in lines])[np.searchsorted(ends, windows.starts)]
    while True:
        epoch = list(windows.batches(generator.permutation(len(styles)), recipe.batch_characters))
        for index in generator.permutation(len(epoch)):
            batch, cells, real = epoch[index]
            arrays = characters.codes[cells], characters.spaced[cells], real, styles[batch]
            yield [torch.from_numpy(array).to(device) for array in arrays]


def _loss(tagger: Tagger, codes: Tensor, gold: Tensor, real: Tensor, styles: Tensor) -> Tensor:
    def chance(rate: float | Tensor) -> Tensor:
        return torch.rand(codes.shape, device=codes.device) < rate

    gold[:, :2] = False
    kind, drop_rate, stray_kind, stray_rate = torch.rand(4, len(codes), 1, device=codes.device)
    # Most rows lose every space, some lose a share, and some lose none. A few gain stray ones.
    drop_rate = torch.where(kind < 0.7, 1.0, drop_rate * (kind < 0.85))
    stray_rate = 0.2 * stray_rate * ((kind >= 0.7) & (stray_kind < 0.2))
    spaced = torch.where(gold, ~chance(drop_rate), chance(stray_rate) & real)
    spaced[:, :2] = False
    symbols = tagger.symbol_of[codes].masked_fill(chance(0.02) & real, UNKNOWN)
    scores = tagger(symbols, spaced, styles)
    return tagger.crf.loss(emissions(scores[:, 2:]), gold[:, 2:].long(), real[:, 2:]) / codes.numel()


def confusion(tagger: Tagger, sentences: list[str]) -> list[list[int]]:
    """Counts by true and predicted tag (I, then B), with every space removed."""
    gold = Characters.of(sentences)
    bare = Characters.of([sentence.replace(" ", "") for sentence in sentences])
    starts, ends = bare.lines()
    predicted = word_starts(tagger, bare, Windows.over(starts, ends), np.zeros(len(bare.codes), np.float32))
    cells = 2 * gold.spaced + predicted
    cells[starts] = 3
    return np.bincount(np.delete(cells, ends), minlength=4).reshape(2, 2).tolist()
