"""Stages that load nothing, so that tests of the job pay for neither Kiwi nor torch.

Each distinct word is an entity. A few words make a stage misbehave.
"""

import os
import re
import signal
import time

from korcoref_core.clean_text import CleanText
from korcoref_core.document import Morphemes, Words
from korcoref_core.entities import Entity, Mention
from korcoref_models.stages import Stage

BATCH_CHARACTERS = 300


def _split(documents):
    if log := os.environ.get("TOY_LOG"):
        with open(log, "a") as file:
            file.writelines(f"{os.getpid()} {document.id}\n" for document in documents if document.id)
    for document in documents:
        if "RAISE" in document.text:
            raise ValueError("asked to raise")
        if "CRASH" in document.text:
            os.kill(os.getpid(), signal.SIGSEGV)
        if "SLOW" in document.text:
            time.sleep(0.02)
        while "WAIT" in document.text and os.path.exists(os.environ.get("TOY_GATE", "")):
            time.sleep(0.02)
        words = list(re.finditer(r"\S+", document.text))
        size = len(words)
        document.clean = CleanText(document.text)
        document.morphemes = Morphemes(
            [w[0] for w in words], ["NNP"] * size, [w.start() for w in words], [w.end() for w in words]
        )
        document.words = Words(list(range(size + 1)), [0] * size)
        document.sentence_bounds = [0, size] if size else [0]


def _group(documents):
    for document in documents:
        entities = {}
        morphemes = document.morphemes
        for word, start, end in zip(morphemes.forms, morphemes.starts, morphemes.ends):
            # Salience shows the batch, as rounding in a real network might.
            new = Entity(len(entities), word, [], type="OG", full_name=len(word) > 1, salience=len(documents))
            entities.setdefault(word, new).mentions.append(Mention(start, end, start, end, word, "name", 0))
        document.entities = list(entities.values())


def _load_split(settings):
    if os.environ.get("TOY_CRASH_ON_LOAD"):
        os.kill(os.getpid(), signal.SIGSEGV)
    return _split


def stages_for(settings):
    return [Stage("split", _load_split, on_gpu_workers=False), Stage("group", lambda _: _group)]
