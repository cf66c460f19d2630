"""Streams a MediaWiki XML dump."""

import re
from collections.abc import Iterator
from contextlib import suppress
from xml.etree import ElementTree

import fsspec
import mwparserfromhell

from korcoref_core.errors import InputError
from korcoref_core.knowledge.pages import LinkText, Page, Redirect

_DISAMBIGUATION = re.compile(
    r"\{\{\s*(틀:)?(동음이의어?( ?문서)?|동명이인|동음|disambig(uation)?|dab)\s*[|}]|__DISAMBIG__",
    re.IGNORECASE,
)
_NOT_PROSE = re.compile(r"\s*:?(파일|그림|분류|file|image|category)\s*:", re.IGNORECASE)
# Only the opening of a page is worth a full parse: it is fifty times slower than these two patterns.
_LINK = re.compile(r"\[\[([^\[\]|#\n]+)(?:\|([^\[\]|\n]+))?\]\]")
_PROSE_LINE = re.compile(r"^[^\s|{}!*#=<:;].*[.>]\s*$", re.MULTILINE)
_SENTENCE = re.compile(r"^[^\s:].*?(?:다\.|다$)", re.MULTILINE)


def read_dump(path: str) -> Iterator[Page | Redirect | LinkText]:
    """The articles, redirects and links of the main namespace."""
    count = 0
    with fsspec.open(path, "rb", compression="infer", expand=False) as file:
        try:
            events = ElementTree.iterparse(file, ("start", "end"))
            _, root = next(events)
            for event, element in events:
                if event == "end" and element.tag.rpartition("}")[2] == "page":
                    count += 1
                    if element.findtext("{*}ns", "0") == "0":
                        yield from _read_page(element, f"{path}, page {count}")
                    root.clear()
        except (ElementTree.ParseError, EOFError) as error:
            raise InputError(
                f"{path}: the dump is truncated or damaged after page {count}: {error}"
            ) from error


def _read_page(element: ElementTree.Element, where: str) -> Iterator[Page | Redirect | LinkText]:
    page_id, title = element.findtext("{*}id"), element.findtext("{*}title")
    if not page_id or not title:
        raise InputError(f"{where}: it has no id or no title")
    revisions = element.findall("{*}revision/{*}text")
    wikitext = (revisions[-1].text or "") if revisions else ""
    if (redirect := element.find("{*}redirect")) is not None:
        if not re.search(r"\[\[[^\]]*#", wikitext):  # a section is about something other than its page
            yield Redirect(title, redirect.get("title", ""))
        return
    length = sum(map(len, _PROSE_LINE.findall(_LINK.sub(lambda link: link[2] or link[1], wikitext))))
    disambiguation = bool(_DISAMBIGUATION.search(wikitext))
    yield Page(page_id, title, _first_sentence(wikitext), length, (), disambiguation)
    if not disambiguation:
        for target, text in dict.fromkeys(_LINK.findall(wikitext)):
            target = target.replace("_", " ").strip()
            yield LinkText(text.strip("' ") or target, target[:1].upper() + target[1:])


def _first_sentence(wikitext: str) -> str:
    opening = mwparserfromhell.parse(wikitext.lstrip("=").partition("\n==")[0], skip_style_tags=True)
    pictures = opening.filter_wikilinks(matches=lambda link: bool(_NOT_PROSE.match(str(link.title))))
    for node in [*opening.filter_tags(matches=lambda tag: tag.tag in ("ref", "table", "dd")), *pictures]:
        with suppress(ValueError):  # it went with the node around it
            opening.remove(node)
    text = re.sub(r"'{2,}|__[A-Z가-힣]+__", "", opening.strip_code())
    text = "\n".join(line.strip() for line in text.splitlines()).strip()
    sentence = _SENTENCE.search(text)
    return sentence[0] if sentence else text.partition("\n")[0]
