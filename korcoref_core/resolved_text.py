"""The text with names in place of pronouns and short references, for search and retrieval."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from korcoref_core.clean_text import CleanText, Edit
from korcoref_core.cleaning import clean
from korcoref_core.document import Document
from korcoref_core.entities import Entity, Mention
from korcoref_core.lexicon import PRONOUNS
from korcoref_core.names import is_subsequence, is_surname_only
from korcoref_core.particles import agreeing

DEFAULT_MIN_SCORE = 0.5

# Speech, titles and asides. An unclosed quotation runs to the end of its line.
_AS_WRITTEN = re.compile(
    r"“[^“”]{0,2000}”|[“\"][^”\"\n]*[”\"]?|‘[^‘’\n]*’|(?<![A-Za-z])'[^'\n]*'"
    r"|「[^「」\n]*」|『[^『』\n]*』|《[^《》\n]*》|〈[^〈〉\n]*〉|\([^()\n]*\)"
)
_TAIL = re.compile(r"(?:\([^()\n]*\))?([가-힣]*)")
_NEXT_WORD = re.compile(r" (?!(?:및|또는|등|측|역시|또한)[은는이의을를과에도]?\b)\w")
_COPULA = re.compile("이?(?:다|며|고|자|라|란|었|였)|[인입였]|으?로서?$")
_CONTRACTIONS = {
    **{
        stem + ending: (stem + "거", particle)
        for stem in "이그저"
        for ending, particle in ("건는", "게가", "걸를")
    },
    **{stem + ending: (stem + "기", particle) for stem in "여거저" for ending, particle in ("긴는", "길를")},
    "걘": ("걔", "는"),
    "걜": ("걔", "를"),
}
_MAX_REFERENCE_WORDS = 2


def resolved_text(document: Document, min_score: float = DEFAULT_MIN_SCORE) -> str:
    """그는 becomes 이순신은. Reflexives, quotations and links below `min_score` stay as written."""
    cleaned = document.clean if document.clean.text else clean(document.text)
    kept = [found.span() for found in _AS_WRITTEN.finditer(cleaned.text)]
    morphemes = document.morphemes
    noun_ends = {end for end, tag in zip(morphemes.ends, morphemes.tags) if tag in ("NNG", "NNP", "SL")}
    edits: list[Edit] = []
    done = 0
    for start, end, replacement in sorted(
        edit for entity in document.entities for edit in _rewrites(cleaned, entity, noun_ends, min_score)
    ):
        before = bisect_right(kept, (start, start))
        if start >= done and not (before and start < kept[before - 1][1]):
            edits.append((*cleaned.original_span(start, end), replacement))
            done = end
    return CleanText(document.text).edited(edits).text


def _rewrites(cleaned: CleanText, entity: Entity, noun_ends: set[int], min_score: float) -> Iterator[Edit]:
    if not any(mention.kind == "name" for mention in entity.mentions):
        return
    text = cleaned.text
    spans = [cleaned.clean_span(mention.start, mention.end) for mention in entity.mentions]
    for at, (mention, (start, end)) in enumerate(zip(entity.mentions, spans)):
        # A mention that opens its entity is as sure as the link that reaches back to it.
        score = next((m.score for m in entity.mentions[at : at + 2] if m.score is not None), 1.0)
        in_apposition = (at and start - spans[at - 1][1] <= 1) or (
            at + 1 < len(spans) and spans[at + 1][0] - end <= 1
        )
        if score < min_score or in_apposition:
            continue
        tail = _TAIL.match(text, end)
        assert tail
        written, particles = text[start:end], tail[1]
        if written in _CONTRACTIONS:
            written, fused = _CONTRACTIONS[written]
            particles = particles or fused  # 그걸로 holds no 를
        after_noun = start in noun_ends or (start - 1 in noun_ends and text[start - 1] == " ")
        before_noun = not particles and _NEXT_WORD.match(text, end)
        if mention.kind != "pronoun" and (after_noun or before_noun):
            continue  # part of a longer name or compound: 전남 드래곤즈
        if name := _name_for(entity, mention, written, particles):
            if written in PRONOUNS and particles.startswith(("서", "게")):  # 거기서
                particles = "에" + particles
            yield start, tail.end(), name + text[end : tail.start(1)] + agreeing(name, particles)


def _name_for(entity: Entity, mention: Mention, written: str, particles: str) -> str | None:
    """What to write in place of a mention, or None if it says as much as the name or is no reference."""
    name, words = entity.name, written.split()
    if is_surname_only(name):
        name = f"{name} {entity.title or '씨'}"
    if not words or name.replace(" ", "") in "".join(words):
        return None
    if mention.kind == "name":
        titled = entity.type == "PS" and len(words) > 1
        short = words[0] if titled else "".join(words)
        if not entity.full_name or not is_subsequence(short, name):
            return None
        return " ".join([name, *words[1:]]) if titled else name  # 김 장관 keeps its title
    if pronoun := PRONOUNS.get("".join(words)):
        plural_for_one = pronoun.number == "plural" and entity.number != "plural"
        stays = pronoun.semantic_class in ("reflexive", "pair", "interrogative") or pronoun.person != 3
        return None if stays or plural_for_one else name
    describes = mention.kind == "nominal" and _COPULA.match(particles)  # 그는 장군이다
    is_reflexive = words[-1] in PRONOUNS and PRONOUNS[words[-1]].semantic_class == "reflexive"
    if describes or is_reflexive or mention.kind == "interrogative" or len(words) > _MAX_REFERENCE_WORDS:
        return None
    return name
