"""How well known a page is, judged from the pages alone."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from korcoref_core.knowledge.names import short_names
from korcoref_core.knowledge.pages import Page

_WORD = re.compile(r"[\w·.-]*\w")
_PARTICLE = re.compile(r"(?<=\w)(?:에서|으로|이다|이자|이며|[의에은는이가을를와과로])$")
_LONGEST_NAME = 4  # words
_KOREAN = re.compile(r"대한민국|서울특별시|광역시|경기도|강원|충청|전라|경상|제주")
_INSTITUTION = re.compile(
    r"(기업|기업집단|회사|업체|제조사|계열사|기관|기구|법인|단체|정당|은행|대학교?|병원|신문|방송사|방송국|언론사|연구소|공항|[시군구])"
    r"(이다|다|이었다|였다)\.?$"
)


def count_mentions(pages: Sequence[Page]) -> Counter[str]:
    """In how many descriptions of other pages each page's name stands."""
    names = {page.name for page in pages}
    openings = {name.partition(" ")[0] for name in names if " " in name}
    counts: Counter[str] = Counter()
    for page in pages:
        words = _WORD.findall(page.description)
        stems = [_PARTICLE.sub("", word) for word in words]
        phrases = {*words, *stems}
        for i, phrase in enumerate(words):
            if phrase in openings:
                for j in range(i + 1, min(i + _LONGEST_NAME, len(words))):
                    phrases.update((f"{phrase} {stems[j]}", f"{phrase} {words[j]}"))
                    phrase = f"{phrase} {words[j]}"
        counts.update((phrases & names) - {page.name})
    return counts


def usefulness(page: Page, mentions: int) -> float:
    """Ranks pages by how likely Korean text is to name them."""
    score = math.log1p(page.length)
    if page.name == page.title:
        score += 0.6 * math.log1p(mentions)
    if _KOREAN.search(page.description):
        score += 2.0 if _INSTITUTION.search(page.description) else 0.8
    return score + 10 * (page.title in short_names())
