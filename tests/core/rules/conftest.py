"""Documents analysed without the encoder, so that these tests judge the rules alone."""

import re
from bisect import bisect_left, bisect_right

import pytest

from korcoref_core.cleaning import clean
from korcoref_core.document import Document, NamedEntity
from korcoref_core.entity_building import build_entities
from korcoref_core.mentions import detect_mentions
from korcoref_core.morphology import add_morphemes
from korcoref_core.sieves import apply_sieves

NAMED = re.compile(r"\{(PS|LC|OG|DT|TI|QT):([^}]*)\}")


def add_tree(document):
    """A modifier or conjunct hangs on the next word, and any other word on the next predicate."""
    words, tags = document.words, document.morphemes.tags
    words.heads, words.labels = [-1] * len(words), ["NP"] * len(words)
    for start, stop in zip(document.sentence_bounds, document.sentence_bounds[1:]):
        predicate = stop - 1
        for word in range(stop - 1, start - 1, -1):
            own = tags[words.bounds[word] : words.bounds[word + 1]]
            label = {"JKG": "NP_MOD", "ETM": "VP_MOD", "JC": "NP_CNJ", "MM": "DP"}.get(own[-1])
            verbal = any(tag[0] == "E" for tag in own)
            label = label or ("VP" if verbal else "NP_AJT" if own[-1][0] in "JM" else "NP")
            words.labels[word] = label
            if word < stop - 1:
                words.heads[word] = predicate if label in ("VP", "NP_AJT") else word + 1
            if verbal:
                predicate = word


@pytest.fixture(scope="session")
def analyse():
    """Takes a text in which {PS:name} marks a named entity, and gives its document with candidates."""

    def analysed(marked, given=None):
        document = Document(NAMED.sub(r"\2", marked))
        document.clean = clean(document.text)
        add_morphemes(document)
        add_tree(document)
        morphemes = document.morphemes
        for count, match in enumerate(NAMED.finditer(marked)):
            start = match.start() - 5 * count
            first = bisect_right(morphemes.ends, start)
            last = bisect_left(morphemes.starts, start + len(match[2])) - 1
            document.named_entities.append(NamedEntity(first, last, match[1]))
        document.given_spans = given
        detect_mentions(document)
        return document

    return analysed


@pytest.fixture(scope="session")
def resolve(analyse):
    def resolved(marked, sieves=None, singletons="named"):
        document = analyse(marked)
        apply_sieves(document, sieves)
        build_entities(document, singletons)
        return document

    return resolved
