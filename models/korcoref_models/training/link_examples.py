"""Training examples for the linker: links that editors made, and ones derived from other text.

Wikipedia's links show neither news nor names that have no page, so most of what teaches NIL is derived.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from random import Random

import numpy as np

from korcoref_core.document import Document
from korcoref_core.errors import InputError
from korcoref_core.files import read_json_lines
from korcoref_core.knowledge.names import NameKind
from korcoref_core.knowledge.pages import split_title
from korcoref_models.linking.candidates import Candidates, find_candidates
from korcoref_models.linking.given_spans import analyse, given_document
from korcoref_models.linking.knowledge_base import LOG_STEPS, KnowledgeBase
from korcoref_models.linking.queries import MAX_MENTIONS, NAMED_TYPES, ORDINARY_ROLES, Query, Span, span_query

NIL = ""
_LINKS_PER_PAGE = 100  # a page with more counts for less, or a few long lists would be most of the data
_PARAGRAPHS_PER_ARTICLE = 3
_CALLING = re.compile(r"([가-힣]{2,}?)(?:이다|다|이었다|였다)\.$")
_ACRONYM = re.compile(r", ([A-Z]{2,4})\)[은는] ")
_PARTICLE = re.compile(r"[은는이가을를의] ")
_PRIVATE = re.compile(r"(\(\d+[^()]*\))? ?(씨|[군양][은이을의 ])")


class Origin(Enum):
    EDITOR = "an editor's link"
    SUBJECT = "an article names its own subject"
    OBVIOUS = "a name that has one plain meaning"
    STRANGER = "a name put into a text about someone else"
    ROLE = "a name put beside a calling that is its bearer's, or is not"


@dataclass(slots=True)
class Label:
    title: str  # or NIL
    origin: Origin
    weight: float = 1.0


@dataclass
class Example:
    """A text's queries. One without a label only takes part in the graph."""

    document: Document
    labels: dict[Span, Label] = field(default_factory=dict)
    news: bool = False
    queries: list[tuple[Query, Label | None]] = field(default_factory=list)


def page_number(document_id: object) -> int:
    """Passages are named after their page, as 245 or 245_0. Other ids give 1, which is never held out."""
    digits = str(document_id).partition("_")[0]
    return int(digits) if digits.isdecimal() else 1


def is_held_out(document_id: object) -> bool:
    return page_number(document_id) % 5 == 0


def labelled_examples(paths: Iterable[str], held_out: bool = False) -> list[Example]:
    """The passages of the pages that are held out, or of the others."""
    examples = []
    for path in paths:
        for number, record in enumerate(read_json_lines(path), 1):
            try:
                document = given_document(record)
            except ValueError as error:
                raise InputError(f"{path}, record {number}: {error}") from error
            if is_held_out(document.id) == held_out:
                labels = {
                    (link["start"], link["end"]): Label(
                        link.get("target") or NIL, Origin.EDITOR if "_" in document.id else Origin.SUBJECT
                    )
                    for link in record["links"]
                }
                examples.append(Example(document, labels))
    links: Counter[str] = Counter()
    for example in examples:
        links[example.document.id.partition("_")[0]] += len(example.labels)
    for example in examples:
        for label in example.labels.values():
            label.weight = min(1, _LINKS_PER_PAGE / links[example.document.id.partition("_")[0]]) ** 0.6
    return examples


def subject_examples(title: str, text: str, is_person: bool, random: Random) -> Iterator[Example]:
    """Paragraphs after an article's first that name its subject, in full or by a surname."""
    name = split_title(title)[0]
    forms = [name, *name.split()[1:][-1:]] if is_person else [name]
    pattern = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, forms))})(?=[은는이가을를의와과에도]|\W)")
    found = [match for line in text.split("\n")[1:] if (match := pattern.search(line[:500]))]
    found = random.sample(found, min(len(found), _PARAGRAPHS_PER_ARTICLE))
    for match in found:
        yield Example(
            Document(match.string), {match.span(): Label(title, Origin.SUBJECT, len(found) ** -0.5)}
        )


class NameSwapper:
    """Writes the names of a knowledge base into sentences that were about others."""

    def __init__(self, kb: KnowledgeBase, random: Random) -> None:
        self._kb, self._random = kb, random
        self._titles = [kb.id_and_title(page)[1] for page in range(len(kb))]
        short = [page for page, title in enumerate(self._titles) if 1 < len(split_title(title)[0]) < 5]
        self._people = [page for page in short if kb.life_spans[page]]
        self._things = [
            page for page in short if not kb.life_spans[page] and kb.log_mentions[page] < 3 * LOG_STEPS
        ]
        descriptions = (kb.description(page) or "" for page in range(len(kb)))
        self._acronyms = [match[1] for text in descriptions if (match := _ACRONYM.search(text, 0, 120))]

    @cached_property
    def _fame(self) -> list[float]:
        return np.exp(self._kb.log_lengths[self._people] / LOG_STEPS).cumsum().tolist()

    def _person(self, famous: bool) -> int:
        return self._random.choices(self._people, cum_weights=self._fame if famous else None)[0]

    def _name(self, page: int) -> str:
        return split_title(self._titles[page])[0]

    def _calling(self, page: int) -> str | None:
        match = _CALLING.search(self._kb.description(page) or "")
        return match[1] if match else None

    def stranger_in(self, example: Example) -> Iterator[Example]:
        """A passage about one person, with another's name for theirs."""
        start, end = next(iter(example.labels))
        if self._people:
            name, text = self._name(self._person(famous=False)), example.document.text
            span = (start, start + len(name))
            yield Example(Document(text[:start] + name + text[end:]), {span: Label(NIL, Origin.STRANGER)})

    def swaps(self, text: str, start: int, end: int, kind: str) -> Iterator[Example]:
        """Examples made from a text whose span holds a name of type `kind`."""

        def put(before: str, name: str, after: str, label: Label) -> Example:
            span = (start + len(before), start + len(before + name))
            return Example(
                Document(text[:start] + before + name + after + text[end:]), {span: label}, news=True
            )

        random = self._random
        if kind == "OG" and self._things and random.random() < 0.3:
            yield put("", self._name(random.choice(self._things)), "", Label(NIL, Origin.STRANGER))
        if kind == "OG" and self._acronyms and random.random() < 0.2:
            yield put("", random.choice(self._acronyms), "", Label(NIL, Origin.STRANGER))
        if kind != "PS" or not self._people:
            return
        if self._things and random.random() < 0.1:  # people are called 하늘 and 보람
            yield put("", self._name(random.choice(self._things)), "", Label(NIL, Origin.STRANGER))
        if _PRIVATE.match(text, end):
            yield put("", self._name(self._person(famous=True)), "", Label(NIL, Origin.ROLE))
        elif random.random() < 0.7:
            name = self._name(self._person(famous=random.random() < 0.25))
            name = name[1:] if len(name) == 3 and random.random() < 0.2 else name  # a given name alone
            yield put("", name, "", Label(NIL, Origin.STRANGER))
        if _PARTICLE.match(text, end) or _PRIVATE.match(text, end):
            page = self._person(famous=random.random() < 0.6)
            calling, label = random.choice(
                [
                    (self._calling(page), Label(self._titles[page], Origin.ROLE)),
                    (random.choice(ORDINARY_ROLES), Label(NIL, Origin.ROLE)),
                ]
            )
            age = random.choice(["", "", f"({random.randint(15, 75)})"]) if _PARTICLE.match(text, end) else ""
            if calling and _PARTICLE.match(text, end) and random.random() < 0.4:
                yield put("", self._name(page), f"{age} {calling.split()[-1]}", label)
            elif calling:
                yield put(f"{calling} ", self._name(page), age, label)


def news_examples(paths: Iterable[str], swapper: NameSwapper, random: Random) -> Iterator[Example]:
    """From sentences with their named entities marked."""
    records = [record for path in paths for record in read_json_lines(path, "text", "entities")]
    for record in records:
        named = [entity for entity in record["entities"] if entity[2] in NAMED_TYPES]
        if named:
            yield Example(Document(record["text"]), news=True)
        for start, end, kind in named[:2]:
            # Were every stranger in a lone sentence, a long text would seem proof of a link.
            more = random.choices(records, k=random.choice([0, 0, 0, 2, 7]))
            text = " ".join(sentence["text"] for sentence in (record, *more))
            yield from swapper.swaps(text, start, end, kind)


def add_queries(
    examples: Sequence[Example], kb: KnowledgeBase, model: str | None, device: str, random: Random
) -> None:
    """Analyses the texts, and asks about each labelled span and about the other names that are found."""
    analyse([example.document for example in examples], model, device)
    titles = {NIL, *(kb.id_and_title(page)[1] for page in range(len(kb)))}
    for example in examples:
        document = example.document
        if document.failure:
            continue
        origins = {label.origin for label in example.labels.values()}
        given = random.random() < (
            0.8 if Origin.EDITOR in origins else 0.2 if Origin.STRANGER in origins else 0.5
        )
        for span, label in example.labels.items():
            if label.title not in titles:  # most likely a redirect, which says nothing of the right page
                label.weight = 0
            example.queries.append((span_query(document, document.clean.clean_span(*span), given), label))
        if not given or not example.labels:
            _add_detected_names(example, given)
        elif Origin.SUBJECT in origins and random.random() < 0.4:
            _add_nouns(example, random)
    unlabelled = [(e, i) for e in examples for i, (_, label) in enumerate(e.queries) if label is None]
    queries = [example.queries[i][0] for example, i in unlabelled]
    found = find_candidates(kb, queries)
    for rows in np.split(np.arange(len(found.queries)), np.flatnonzero(np.diff(found.queries)) + 1):
        if len(rows):
            example, i = unlabelled[found.queries[rows[0]]]
            query = example.queries[i][0]
            page = _obvious_page(kb, query, found[rows[found.pages[rows] >= 0]], example.news)
            if page is not None:
                example.queries[i] = query, Label(kb.id_and_title(page)[1], Origin.OBVIOUS)


def _add_detected_names(example: Example, given: bool) -> None:
    """Mentions of one name are one query, as those of an entity will be."""
    document = example.document
    labelled = [query.spans[0] for query, _ in example.queries]
    by_name = {query.names[0]: query for query, _ in example.queries}
    for named in document.named_entities:
        start, end = document.morphemes.starts[named.first], document.morphemes.ends[named.last]
        if named.type in NAMED_TYPES and not any(a < end and start < b for a, b in labelled):
            query = span_query(document, (start, end), given)
            known = by_name.setdefault(query.names[0], query)
            if known is query:
                example.queries.append((query, None))
            elif len(known.spans) < MAX_MENTIONS:
                known.spans.append((start, end))


def _add_nouns(example: Example, random: Random) -> None:
    """Editors link concepts too, and the pages of those are often short."""
    document, labelled = example.document, example.queries[0][0].names[0]
    morphemes = document.morphemes
    nouns = [i for i, tag in enumerate(morphemes.tags) if tag == "NNG" and morphemes.forms[i] not in labelled]
    for i in random.sample(nouns, min(len(nouns), 3)):
        example.queries.append((span_query(document, (morphemes.starts[i], morphemes.ends[i])), None))


def _obvious_page(kb: KnowledgeBase, query: Query, found: Candidates, news: bool) -> int | None:
    """The page that a name means nearly wherever it stands, if there is one."""
    name, person = query.names[0], query.type == "PS"
    for kind in (NameKind.NATIONAL, NameKind.ALIAS):
        if (found.kinds == kind).any():
            sure = not person and (kind == NameKind.ALIAS or (news and query.type == "OG"))
            return int(found.pages[found.kinds == kind][0]) if sure else None
    lengths = np.exp(kb.log_lengths[found.pages] / LOG_STEPS)
    titled = found.kinds == NameKind.TITLE
    row = titled.argmax() if titled.any() else lengths.argmax()
    page, kind = int(found.pages[row]), found.kinds[row]
    rivals = np.delete(lengths * (found.kinds <= max(kind, NameKind.STATED)), row)
    if len(name) < 2 or kb.life_spans[page] != person and person or lengths[row] < 2 * rivals.max(initial=0):
        return None
    if person:
        private = query.has_honorific or query.has_ordinary_role
        fame = 0 if len(name) > 4 and kind == NameKind.TITLE else 1500 if kind == NameKind.TITLE else 8000
        return page if len(name) > 2 and lengths[row] > fame and not private else None
    if kind == NameKind.TITLE:
        return (
            page
            if len(name) > 3 or query.type is None or kb.log_mentions[page] / LOG_STEPS > math.log(10)
            else None
        )
    short_form = kind in (NameKind.STATED, NameKind.STEM) and not name.isascii()
    return page if short_form and lengths[row] > 1500 and not kb.life_spans[page] else None
