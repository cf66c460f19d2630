"""Draws a text with its mentions coloured by entity: as HTML, and for a terminal."""

import re
from collections.abc import Iterator, Sequence
from html import escape

from korcoref_core.entities import Entity, Mention

# Pointing at a mention lights its chain by CSS alone, which notebooks allow where they forbid scripts.
STYLE = """
.kc-text{white-space:pre-wrap;word-break:keep-all;overflow-wrap:anywhere;line-height:2.05;position:relative}
.kc-text mark{--c:var(--hue) 75% 50%;color:inherit;background:hsl(var(--c)/.2);border-radius:4px;
padding:2px 1px;border-bottom:2px solid hsl(var(--c)/.85);cursor:default}
.kc-text mark.alone{background:none;border-bottom:1px dotted #888;border-radius:0}
.kc-text mark:hover:not(:has(mark:hover))::after{content:attr(data-why);position:absolute;z-index:9;
margin:2.4em 0 0 -4em;padding:6px 10px;border-radius:6px;background:#1d2433;color:#fff;width:max-content;
max-width:20em;font:12px/1.6 system-ui,sans-serif;white-space:pre-line;pointer-events:none}
"""
MAX_CHARACTERS = 20_000

_LIT = "{background:hsl(var(--c)/.55);outline:2px solid hsl(var(--c))}"
_TERMINAL_COLOURS = (33, 208, 34, 170, 37, 196, 142, 99, 166, 31, 205, 64)
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]|\r(?!\n)")


def to_html(text: str, entities: Sequence[Entity], max_characters: int = MAX_CHARACTERS) -> str:
    """A fragment that needs `STYLE`. A longer text is cut."""
    parts = []
    chains: dict[int, int] = {}
    for piece in _pieces(text[:max_characters], entities):
        if isinstance(piece, str):
            parts.append(escape(piece))
        elif piece is None:
            parts.append("</mark>")
        else:
            entity, mention = piece
            look = 'class="alone"'
            if entity.n_mentions > 1:
                number = chains.setdefault(entity.entity_id, len(chains))
                look = f'class="e{number}" style="--hue:{(210 + number * 137) % 360}"'
            parts.append(f'<mark {look} data-why="{escape(_printable(_why(entity, mention)))}">')
    if len(text) > max_characters:
        parts.append(f" … <i>({len(text) - max_characters:,} more characters)</i>")
    lit = ",".join(f".kc-text:has(.e{number}:hover) .e{number}" for number in chains.values())
    return f'<style>{lit or ".kc-none"}{_LIT}</style><div class="kc-text" lang="ko">{"".join(parts)}</div>'


def notebook_html(text: str, entities: Sequence[Entity]) -> str:
    return f"<style>{STYLE}</style>{to_html(text, entities)}"


def to_terminal(text: str, entities: Sequence[Entity], colour: bool = True) -> str:
    """`[그|0]는`, where 0 is the entity's id, and then a line for each entity."""

    def paint(entity: Entity | None) -> str:
        if not colour:
            return ""
        return (
            f"\x1b[38;5;{_TERMINAL_COLOURS[entity.entity_id % len(_TERMINAL_COLOURS)]}m"
            if entity
            else "\x1b[0m"
        )

    parts = []
    inside: list[Entity] = []
    for piece in _pieces(text.rstrip(), entities):
        if isinstance(piece, str):
            parts.append(piece)
        elif piece is None:
            parts.append(f"|{inside.pop().entity_id}]{paint(inside[-1] if inside else None)}")
        else:
            inside.append(piece[0])
            parts.append(f"{paint(piece[0])}[")
    legend = (f"{paint(e)}{e.entity_id:3} {_printable(_label(e))}{paint(None)}" for e in entities)
    return "\n".join(["".join(parts), "", *legend]).rstrip("\n")


def _pieces(text: str, entities: Sequence[Entity]) -> Iterator[str | tuple[Entity, Mention] | None]:
    """Text, a mention where it opens, and None where the innermost closes. A crossing one is cut."""
    marks = [
        (entity, mention) for entity in entities for mention in entity.mentions if mention.end <= len(text)
    ]
    ends: list[int] = []
    done = 0
    for mark in [*sorted(marks, key=lambda mark: (mark[1].start, -mark[1].end)), None]:
        start = mark[1].start if mark else len(text)
        while ends and ends[-1] <= start:
            yield _printable(text[done : ends[-1]])
            yield None
            done = ends.pop()
        yield _printable(text[done:start])
        done = start
        if mark:
            yield mark
            ends.append(min([mark[1].end, *ends[-1:]]))


def _printable(text: str) -> str:
    """Control characters in a user's text must not steer a terminal."""
    return _CONTROL.sub("\ufffd", text)


def _label(entity: Entity) -> str:
    page = entity.kb_title and f"→ {entity.kb_title}"
    return " · ".join(filter(None, [entity.name, entity.title, entity.type, page]))


def _why(entity: Entity, mention: Mention) -> str:
    if mention.linked_by is None:
        reason = f"first of {entity.n_mentions} mentions" if entity.n_mentions > 1 else "only mention"
    else:
        reason = f"linked by {mention.linked_by}" + (
            "" if mention.score is None else f" ({mention.score:.2f})"
        )
    return f"{_label(entity)}\n{mention.kind}, {reason}"
