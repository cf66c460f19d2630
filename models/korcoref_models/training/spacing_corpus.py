"""Well-spaced sentences to train on."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from korcoref_core.errors import InputError
from korcoref_core.files import read_json_lines, read_lines
from korcoref_models.spacing.characters import Characters

_SENTENCE_BREAK = re.compile(r"\n|(?<=[가-힣][.?!]) ")
_HANGUL = re.compile("[가-힣]")
_COMMENT = re.compile(r"## klue\S+\t(.+)|# text = (.+)|# (.+ [.?!])$")
_LOOSE_PUNCTUATION = re.compile(r" (?=[.,?!)])|(?<=\() ")
_SLOTS = 1_000_003


def read_sentences(path: str) -> list[str]:
    """The Korean sentences of plain text, of JSON lines with a `text`, or of a treebank's comments."""
    sentences = (part for text in _texts(path) for part in _SENTENCE_BREAK.split(text))
    korean = [" ".join(sentence.split()) for sentence in sentences if _HANGUL.search(sentence)]
    if not korean:
        raise InputError(f"{path}: no Korean sentences")
    return list(dict.fromkeys(korean))


def _texts(path: str) -> Iterator[str]:
    if ".jsonl" in path:
        yield from (str(record["text"]) for record in read_json_lines(path, "text"))
    elif ".conllu" in path or ".tsv" in path:
        for comment in filter(None, map(_COMMENT.match, read_lines(path))):
            if not comment[3]:
                yield comment[1] or comment[2]
            elif not re.search("[\"'`)]", comment[3]):  # tokenised: which side a quote clung to is lost
                yield _LOOSE_PUNCTUATION.sub("", comment[3])
    else:
        yield from read_lines(path)


def without(sentences: Iterable[str], held_out: Iterable[str]) -> list[str]:
    """Drops the sentences that are held out, whatever their spaces."""
    banned = {sentence.replace(" ", "") for sentence in held_out}
    return [sentence for sentence in sentences if sentence.replace(" ", "") not in banned]


def most_alike(pool: Sequence[str], examples: Sequence[str], max_characters: int) -> list[str]:
    """The sentences of `pool` whose bigrams are most typical of `examples` (Moore and Lewis 2010)."""
    sizes = np.fromiter(map(len, pool), np.int64)
    if sizes.sum() <= max_characters:
        return list(pool)
    pooled = Characters.of(pool)
    pool_bigrams, example_bigrams = (
        (np.roll(codes, 1) * 40_503 + codes) % _SLOTS
        for codes in (pooled.codes, Characters.of(examples).codes)
    )
    in_pool = np.bincount(pool_bigrams, minlength=_SLOTS) * len(example_bigrams) / len(pool_bigrams)
    typical = np.log((np.bincount(example_bigrams, minlength=_SLOTS) + 0.5) / (in_pool + 0.5))
    starts, ends = pooled.lines()
    # The constant keeps short sentences, whose means vary most, from crowding out the rest.
    scores = (np.add.reduceat(typical[pool_bigrams], starts) - 3) / (ends - starts)
    best = np.argsort(-scores, kind="stable")
    return [pool[index] for index in np.sort(best[sizes[best].cumsum() <= max_characters])]
