"""Gathers the pages of dumps and JSON Lines files, and gives them the names that other pages use."""

import lzma
import posixpath
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator

from korcoref_core.errors import InputError
from korcoref_core.knowledge.pages import LinkText, Page, Redirect, read_pages

UNREADABLE = (OSError, EOFError, lzma.LZMAError, zlib.error)  # what a damaged archive raises

# A link text becomes a name where it has this share of the links to the page, and the page of its uses.
_LEAST_SHARE_OF_PAGE = 0.01
_LEAST_SHARE_OF_TEXT = 0.2
# It becomes as good as a redirect where editors agree.
_SURE_LINKS, _SURE_SHARE = 5, 0.8


def collect_pages(paths: Iterable[str]) -> list[Page]:
    """A file with `.xml` in its name is a dump; any other holds JSON lines."""
    pages: list[Page] = []
    seen: dict[str, tuple[str, str]] = {}
    redirects: dict[str, str] = {}
    links: Counter[LinkText] = Counter()
    for path in paths:
        for item in _read(path):
            if isinstance(item, LinkText):
                links[item] += 1
            elif isinstance(item, Redirect):
                redirects[item.name] = item.title
            elif item.id in seen:
                title, source = seen[item.id]
                raise InputError(f"{path}: duplicate id {item.id!r}: {item.title}, and {title} in {source}")
            else:
                seen[item.id] = item.title, path
                pages.append(item)
    if not pages:
        raise InputError("the sources hold no pages")
    _add_names(pages, redirects, links)
    return pages


def _read(path: str) -> Iterator[Page | Redirect | LinkText]:
    try:
        if ".xml" in posixpath.basename(path).lower():
            from korcoref_core.knowledge.dump import read_dump

            yield from read_dump(path)
        else:
            yield from read_pages(path)
    except FileNotFoundError:
        raise
    except UNREADABLE as error:
        raise InputError(f"{path}: {error}") from error


def _add_names(pages: list[Page], redirects: dict[str, str], links: Counter[LinkText]) -> None:
    by_title = {page.title: page for page in pages}

    def destination(title: str) -> Page | None:
        title = redirects.get(title, title)
        return by_title.get(redirects.get(title, title))  # a double redirect waits for a bot to mend it

    for name in redirects:
        if page := destination(name):
            page.aliases += (name,)
    resolved: Counter[LinkText] = Counter()
    uses: Counter[str] = Counter()
    arrivals: Counter[str] = Counter()
    for (text, title), count in links.items():
        uses[text] += count
        if page := destination(title):
            resolved[LinkText(text, page.title)] += count
            arrivals[page.title] += count
    for (text, title), count in resolved.items():
        if count >= max(_SURE_LINKS, _SURE_SHARE * uses[text]):
            by_title[title].aliases += (text,)
        elif count >= max(_LEAST_SHARE_OF_PAGE * arrivals[title], _LEAST_SHARE_OF_TEXT * uses[text]):
            by_title[title].link_texts += (text,)
