"""Ends token-based mentions at their noun, as ours do: 삼성전자는 becomes 삼성전자."""

import re
from bisect import bisect_left
from dataclasses import replace

from korcoref_core.cleaning import clean
from korcoref_core.document import Document
from korcoref_core.labelled.document import LabelledDocument, Span
from korcoref_core.morphology import add_morphemes
from korcoref_core.particles import PARTICLE

_HANGUL = re.compile("[가-힣\u1100-\u11ff]")
# Particles, the copula, 하다 and 되다 after a noun; then what may follow those.
_OPENS_TAIL = ("J", "VCP", "XSV", "XSA")
_IN_TAIL = (*_OPENS_TAIL, "E", "SF", "SP", "SSO")

_GLUED = re.compile(f"(..+?)({PARTICLE})")


def without_particles(labelled: LabelledDocument) -> LabelledDocument:
    if not labelled.clusters or not _HANGUL.search(labelled.text):
        return labelled
    document = Document(labelled.text, clean=clean(labelled.text))
    add_morphemes(document)
    clusters = [[_stripped(document, span) for span in cluster] for cluster in labelled.clusters]
    return replace(labelled, clusters=clusters)


def _stripped(document: Document, span: Span) -> Span:
    text, morphemes = document.clean.text, document.morphemes
    start, end = document.clean.clean_span(*span)
    first, stop = bisect_left(morphemes.starts, start), bisect_left(morphemes.starts, end)
    cut = end
    for at in range(stop - 1, first, -1):
        if not morphemes.tags[at].startswith(_IN_TAIL):
            break
        # A contraction (내, 난) has no boundary to cut at.
        if morphemes.tags[at].startswith(_OPENS_TAIL) and morphemes.ends[at - 1] <= morphemes.starts[at]:
            cut = morphemes.ends[at - 1]
    word = text[start:end].rpartition(" ")[2]
    if cut < end:
        if _is_inflected(text, word[: len(word) - (end - cut) + 1], _follower(text[cut])):
            cut += 1
    # Kiwi takes a particle into a name that it does not know.
    elif (
        first < stop
        and morphemes.tags[stop - 1] == "NNP"
        and (glued := _GLUED.fullmatch(word))
        and not text[end : end + 1].isalnum()
        and not _is_inflected(text, word, _follower(word[-1]))
        and _is_inflected(text, glued[1], f"(?!{glued[2]})(?:{PARTICLE})")
    ):
        cut -= len(glued[2])
    return span if cut == end else (span[0], document.clean.original_span(start, cut)[1])


def _follower(syllable: str) -> str:
    """The particles that cannot follow this syllable if it is a particle itself."""
    return PARTICLE if syllable in "이가은는을를의도" else "[이가을를에]|에서|에게"


def _is_inflected(text: str, noun: str, particle: str) -> bool:
    """Whether the text has this noun before such a particle, as 김하은은 shows that the name is 김하은."""
    ending = re.compile(f"(?:{particle})(?![가-힣])")
    at = text.find(noun)
    while at >= 0 and (text[at - 1 : at].isalnum() or not ending.match(text, at + len(noun))):
        at = text.find(noun, at + 1)
    return at >= 0
