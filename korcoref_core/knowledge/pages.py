"""A page, and the reader of pages kept as JSON lines."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from korcoref_core.errors import InputError
from korcoref_core.files import read_json_lines

_QUALIFIER = re.compile(r"(?<=\S) \(([^()]+)\)$")
_LISTS_MEANINGS = re.compile(
    r"(뜻|의미|동명이인)[은는] (다음|아래)[과와] 같"  # 군수의 다른 뜻은 다음과 같다
    r"|(다음|아래)[과와을를의]? (\S+ ){0,3}"
    r"(뜻|의미|가리[키킨]|일컫|말한다|사용된다|동명이인|동음이의|(사람|인물)들?이 있)"
    r"|다음이 있다|다음 지역에 위치|가지 (뜻|의미)[이가] 있다"
    r"|(군주|제왕|왕|황제|왕후|황후)의 (묘호|시호)(이다|[ 의]+(중 )?하나)"  # 고종 lists the kings who bore it
)
_ONLY_A_LIST = re.compile(r"(\(.*\))?(은|는|에는) (다음|아래)[과와] 같(다|(은|이) (\S+ )?\S+[이가에] 있다)")
_LONGEST_LIST_OF_MEANINGS = 300
# (孫興慜, 1992년 7월 8일~) or (? ~ 기원전 180년)
_LIFE_SPAN = re.compile(
    r"[(,] ?[^(),]{0,24}(\d ?[년일월]|\?|미상)[^(),]{0,14}[~∼～–-][^()]*(\(.*?\)[^()]*)*\)"
)


@dataclass(slots=True)
class Page:
    id: str
    title: str
    description: str
    length: int = 0  # of the whole article, in characters; 0 if unknown
    aliases: tuple[str, ...] = ()
    marked_disambiguation: bool = False
    link_texts: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return split_title(self.title)[0]

    @property
    def is_disambiguation(self) -> bool:
        name, qualifier = split_title(self.title)
        if self.marked_disambiguation or qualifier in ("동음이의", "동명이인"):
            return True
        return self.length < _LONGEST_LIST_OF_MEANINGS and bool(
            _LISTS_MEANINGS.search(self.description)
            or (self.description.startswith(name) and _ONLY_A_LIST.match(self.description, len(name)))
        )

    @property
    def has_life_span(self) -> bool:
        return bool(_LIFE_SPAN.search(self.description[:160]))


class Redirect(NamedTuple):
    name: str
    title: str


class LinkText(NamedTuple):
    text: str
    title: str


def split_title(title: str) -> tuple[str, str]:
    """거미 (가수) gives 거미 and 가수."""
    match = _QUALIFIER.search(title)
    return (title[: match.start()], match[1]) if match else (title, "")


def read_pages(path: str) -> Iterator[Page]:
    """Lines with `id`, `title` and `description`, and optionally `aliases` and `length`."""
    for number, record in enumerate(read_json_lines(path, "id", "title", "description"), 1):
        if fault := _fault(record):
            raise InputError(f"{path}, record {number}: {fault}")
        yield Page(
            str(record["id"]),
            record["title"],
            record["description"] or "",
            int(record.get("length") or 0),
            tuple(record.get("aliases") or ()),
        )


def _fault(record: dict[str, Any]) -> str | None:
    aliases, length = record.get("aliases") or [], record.get("length") or 0
    if type(record["id"]) not in (str, int) or record["id"] == "":
        return "id must be an integer or a string that is not empty"
    if not isinstance(record["title"], str) or not record["title"].strip():
        return "title must be a string that is not empty"
    if not isinstance(record["description"], str | None):
        return "description must be a string"
    if not isinstance(aliases, list) or not all(isinstance(alias, str) for alias in aliases):
        return "aliases must be a list of strings"
    if type(length) not in (int, float) or not 0 <= length < math.inf:
        return "length must be a number that is not negative"
    try:
        f"{record['id']}{record['title']}{record['description']}{''.join(aliases)}".encode()
    except UnicodeEncodeError:
        return "it holds a lone surrogate, which is not text"
    return None
