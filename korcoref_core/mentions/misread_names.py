"""Rare names in which Kiwi finds verbs or particles: it takes 산단이 for a form of 살다."""

import re
from collections import Counter
from collections.abc import Iterator

from korcoref_core.document import Document
from korcoref_core.lexicon import name_ending

ROLE_OF_PARTICLE = {
    particle: role
    for role, particles in {
        "topic": "은 는 이는",
        "subject": "이 가 이가 께서",
        "object": "을 를 이를",
        "genitive": "의 이의",
        "conjunct": "와 과 랑 이랑 이와",
        "dative": "에게 한테",
        "adverbial": "에 에서 로 으로 보다",
        "other": "도 만",
    }.items()
    for particle in particles.split()
}
_MAX_NAMES_WITH_PREFIX = 8
_MAX_BROKEN_NAME = 10
# One word in which a noun follows a verb or a particle, which correct spacing never has.
_BROKEN = re.compile("(?:[NPWQMF][npqxwgjec]{0,6}[wgjec]|[WJEC])[np][npx]{0,3}(?=[jecoA-Z])")


def broken_nouns(document: Document, letters: str) -> Iterator[tuple[int, int, str]]:
    """Such words, labelled "name" where they end like one or come twice: 늘푸른재단."""
    spans = [(match.start(), match.end() - 1) for match in _BROKEN.finditer(letters)]
    texts = [document.surface(*span) for span in spans]
    uses = Counter(texts)
    for (first, last), text in zip(spans, texts):
        ending, strength, _ = name_ending(text)
        if 3 < len(text) <= _MAX_BROKEN_NAME:
            if uses[text] > 1 or (strength != "hint" and len(ending) > 1):
                yield first, last, "name"
            elif letters[first] not in "QM":  # 그의아내 only lacks a space
                yield first, last, ""


def misread_names(
    document: Document, letters: str, known: dict[str, str]
) -> Iterator[tuple[int, int, str, str]]:
    """Each word that is a known name and a particle but was not tagged so: its span, label and role."""
    by_prefix: dict[str, list[str]] = {}
    for name in sorted(known, key=len, reverse=True):
        if " " not in name:
            by_prefix.setdefault(name[:2], []).append(name)
    text, bounds = document.clean.text, document.words.bounds
    starts, ends = document.morphemes.starts, document.morphemes.ends
    for first, stop in zip(bounds, bounds[1:]):
        start = starts[first]
        names = by_prefix.get(text[start : start + 2])
        if names is None or (letters[first] in "PN" and letters[stop - 1] in "je" and stop - first == 2):
            continue
        word = text[start : ends[stop - 1]].rstrip(",.!?")
        for name in names[:_MAX_NAMES_WITH_PREFIX]:
            role = ROLE_OF_PARTICLE.get(word[len(name) :]) if word.startswith(name) else None
            if role:
                inside = [at for at in range(first, stop) if ends[at] <= start + len(name)]
                if inside and ends[inside[-1]] == start + len(name):
                    yield first, inside[-1], known[name], role
                break
