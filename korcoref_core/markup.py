"""Edits that take out what is left of HTML."""

import html
import re
from collections.abc import Iterator
from html.entities import html5

from korcoref_core.clean_text import Edit

# Only known tags, because Korean writes titles and headings in angle brackets: <Parasite>, <붙임>.
_BLOCK_TAGS = (
    "p|br|hr|div|h[1-6]|ul|ol|li|dl|dt|dd|table|thead|tbody|tr|caption|blockquote|pre|section|article|header"
    "|footer|nav|aside|main|figure|figcaption|center|html|head|body|title|meta|link|iframe"
)
_INLINE_TAGS = "a|b|i|u|s|em|strong|span|font|sub|sup|small|big|mark|code|cite|abbr|time|img|wbr|ins|del|o:p"
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=(?:"[^"<]*"|'[^'<]*'|[^<>])*+)?\s*/?>"""
_TAG = re.compile(
    rf"</?(?:(?P<block>{_BLOCK_TAGS})|(?P<cell>t[dh])|{_INLINE_TAGS}){_ATTRIBUTES}"
    r"|<(script|style)\b[^<>]*>(?:(?!<\3).)*?</\3\s*>|<!--(?:(?!<!--).)*?-->|<!doctype[^<>]*>",
    re.IGNORECASE | re.DOTALL,
)
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,31};)")


def entity_edits(text: str) -> Iterator[Edit]:
    for found in _ENTITY.finditer(text):
        if found[1][0] == "#" or found[1] in html5:
            yield *found.span(), html.unescape("&" + found[1])


def tag_edits(text: str) -> Iterator[Edit]:
    for found in _TAG.finditer(text):
        # A block's end is a gap, which is never taken for a wrapped line.
        yield *found.span(), "\n\n" if found["block"] else " " if found["cell"] else ""
