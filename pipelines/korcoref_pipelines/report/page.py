"""Lays out the report. Every value passes through `_text`, and the page allows itself no script."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from typing import Any

from korcoref_core.labelled import Span
from korcoref_core.rendering import STYLE, to_html
from korcoref_core.scoring import METRICS
from korcoref_pipelines.report.contents import MAX_LINK_ERRORS, Contents

_SAMPLE_CHARACTERS = 2500
_CELL_CHARACTERS = 300
_CONTEXT_CHARACTERS = 18
_ALIASES = 5
_COUNTS = {
    "documents": "documents",
    "words": "words",
    "entities": "entities",
    "mentions": "mentions",
    "catalog": "catalog entries",
    "errors": "rejected records",
}
_LINK_ERRORS = {
    "missed": ("Missed links", "Neighbours in a labelled chain that the run did not put in one entity."),
    "wrong": ("Wrong links", "Neighbours in one of the run's entities that the labels do not join."),
}
_PAGE_STYLE = """
:root{color-scheme:light dark;--page:#f5f6f8;--card:#fff;--ink:#1d2433;--soft:#626c7e;--line:#e2e5eb;
--accent:#3569d6}
@media(prefers-color-scheme:dark){:root{--page:#12151b;--card:#1b2029;--ink:#e6e9ef;--soft:#9aa4b6;
--line:#2d3442;--accent:#7aa2f7}}
*{box-sizing:border-box}
body{margin:0 auto;padding:28px 24px 80px;max-width:1180px;background:var(--page);color:var(--ink);
font:15px/1.5 system-ui,"Apple SD Gothic Neo","Malgun Gothic","Noto Sans CJK KR",sans-serif}
h1{margin:0;font-size:24px}h2{margin:0 0 8px;font-size:17px}
p,small,th,.counts span{color:var(--soft)}p{margin:2px 0 12px;overflow-wrap:anywhere}
section,.counts div{background:var(--card);border:1px solid var(--line);border-radius:10px;padding:16px 20px}
section{margin-bottom:14px;min-width:0}
.counts{display:grid;grid-template-columns:repeat(auto-fit,minmax(150px,1fr));gap:14px;margin:16px 0 14px}
.counts div{padding:10px 20px}.counts b{display:block;font-size:24px}.counts .bad b{color:#d6453d}
.columns{display:grid;grid-template-columns:minmax(0,3fr) minmax(0,2fr);gap:0 14px;align-items:start}
@media(max-width:860px){.columns{display:block}}
table{width:100%;border-collapse:collapse;font-size:14px;font-variant-numeric:tabular-nums}
th{font-weight:500;font-size:12px}
th,td{padding:5px 12px 5px 0;text-align:left;vertical-align:top;border-bottom:1px solid var(--line)}
td{overflow-wrap:anywhere;min-width:4em}.scroll td:first-child{min-width:8em}
tr:last-child td{border:0}.number{text-align:right;white-space:nowrap}
td b{color:var(--accent)}
.bar{display:block;height:10px;margin-top:6px;min-width:2px;border-radius:3px;background:var(--accent)}
td:has(.bar){width:40%}
article{padding:10px 0;border-top:1px solid var(--line)}article small{overflow-wrap:anywhere}
.scroll{max-height:420px;overflow:auto}
"""


class _Html(str):
    """Markup of ours, which is not escaped again."""


def render_page(contents: Contents) -> str:
    run, totals = contents.metrics["run"], contents.metrics["folder"]
    counts = "".join(
        f'<div class="{"bad" if name == "errors" and totals[name] else ""}">'
        f"<b>{totals[name]:,}</b><span>{title}</span></div>"
        for name, title in _COUNTS.items()
    )
    last_run = (
        f"The last run ended at {run['finished']} after {run['wall_seconds']:,.1f} s. "
        f"Sources: {run['sources_read']:,} read, {run['sources_skipped']:,} unchanged, "
        f"{run['sources_pruned']:,} pruned."
    )
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>korcoref report</title><style>{_PAGE_STYLE}{STYLE}</style>
<h1>korcoref report</h1><p>{_text(contents.folder)} · {_text(last_run)}</p>
<div class="counts">{counts}</div>
{"".join(_evaluation(contents))}{_rejected(contents)}
<div class="columns">{_documents(contents)}
<div>{_stages(run["stage_seconds"])}{_top_entities(contents)}</div></div>
</html>
"""


def _text(value: Any) -> str:
    if isinstance(value, _Html):
        return value
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
    text = "" if value is None else str(value)
    return escape(text[:_CELL_CHARACTERS] + "…" * (len(text) > _CELL_CHARACTERS))


def _section(title: str, note: str, body: str) -> str:
    return f"<section><h2>{title}</h2>{note and f'<p>{_text(note)}</p>'}{body}</section>"


def _table(titles: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    if not (rows := list(rows)):
        return "<p>None.</p>"
    numeric = [any(isinstance(cell, int | float) for cell in column) for column in zip(*rows)]

    def line(tag: str, cells: Sequence[Any]) -> str:
        looks = (' class="number"' * is_number for is_number in numeric)
        return "".join(["<tr>", *(f"<{tag}{look}>{_text(c)}</{tag}>" for c, look in zip(cells, looks))])

    return f"<table>{line('th', titles)}{''.join(line('td', row) for row in rows)}</table>"


def _scrolling(table: str) -> str:
    return f'<div class="scroll">{table}</div>'


def _documents(contents: Contents) -> str:
    articles = "".join(
        f"<article><small><b>{_text(row['doc_id'])}</b> · {_text(_file_name(row['source']))}</small>"
        f"{to_html(row['text'], entities, _SAMPLE_CHARACTERS)}</article>"
        for row, entities in contents.samples
    )
    note = (
        f"{len(contents.samples)} of {contents.metrics['folder']['documents']:,}. "
        "Point at a mention to light its chain and see why it was linked."
    )
    return _section("Documents", note, articles)


def _file_name(source: str) -> str:
    return source.partition("::")[0].rpartition("/")[2]


def _top_entities(contents: Contents) -> str:
    def described(row: Mapping[str, Any]) -> _Html:
        aliases = [alias for alias in row["aliases"] if alias != row["name"]][:_ALIASES]
        return _Html(f"{_text(row['name'])} <small>{_text(', '.join(aliases))}</small>")

    rows = ((described(r), r["type"], r["n_documents"], r["n_mentions"]) for r in contents.top_entities)
    return _section("Top entities", "", _table(("name and aliases", "type", "documents", "mentions"), rows))


def _stages(seconds: Mapping[str, float]) -> str:
    longest = max(seconds.values(), default=0) or 1
    rows = (
        (stage, float(spent), _Html(f'<i class="bar" style="width:{spent / longest:.0%}"></i>'))
        for stage, spent in seconds.items()
    )
    return _section(
        "Time per stage", "In the last run, summed over workers.", _table(("stage", "seconds", ""), rows)
    )


def _rejected(contents: Contents) -> str:
    if not contents.errors:
        return ""
    rows = (
        (_file_name(r["source"]), r["record"], r["doc_id"], r["stage"], r["reason"]) for r in contents.errors
    )
    note = f"{len(contents.errors)} of {contents.metrics['folder']['errors']:,}. All are in the errors table."
    return _section(
        "Rejected records", note, _scrolling(_table(("file", "record", "id", "stage", "reason"), rows))
    )


def _evaluation(contents: Contents) -> Iterator[str]:
    if not (evaluation := contents.metrics.get("evaluation")):
        return
    scores = contents.metrics["scores"]
    low, high = evaluation["conll_interval"]
    note = (
        f"CoNLL {scores['conll']:.2%} at {evaluation['match']} match (95% interval {low:.2%} to {high:.2%}), "
        f"singletons {'kept' if evaluation['keep_singletons'] else 'dropped'}."
    )
    parts = ("recall", "precision", "f1")
    by_metric = ((title, *(100.0 * scores[name][p] for p in parts)) for name, title in METRICS.items())
    by_sieve = (
        (
            row["sieve"],
            row["links"],
            row["link_precision"] and 100.0 * row["link_precision"],
            100.0 * row["conll"],
        )
        for row in evaluation["by_sieve"]
    )
    yield '<div class="columns">'
    yield _section("Scores", note, _table(("metric", "recall", "precision", "F1"), by_metric))
    yield _section(
        "Scores by sieve", "", _table(("sieve", "links", "link precision", "CoNLL so far"), by_sieve)
    )
    yield "</div>"
    for kind, errors in contents.link_errors.items():
        title, meaning = _LINK_ERRORS[kind]
        rows = (
            (key.id, _in_context(key.text, error.antecedent), _in_context(key.text, error.anaphor))
            for key, error in errors
        )
        table = _table(("document", "earlier mention", "later mention"), rows)
        yield _section(title, f"{meaning} Up to {MAX_LINK_ERRORS} are shown.", _scrolling(table))


def _in_context(text: str, span: Span) -> _Html:
    start, end = span
    before, after = text[max(start - _CONTEXT_CHARACTERS, 0) : start], text[end : end + _CONTEXT_CHARACTERS]
    return _Html(f"{_text(before)}<b>{_text(text[start:end])}</b>{_text(after)}")
