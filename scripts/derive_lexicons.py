"""Writes the two derived lexicons of korcoref_core/data.

python scripts/derive_lexicons.py --classes fine-classes.tsv --pages pages-*.jsonl.xz --text kowiki-3.jsonl.xz
"""

import argparse
import re
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path
from typing import Any

from korcoref_core.files import read_json_lines, read_lines
from korcoref_core.lexicon import NOUNS
from korcoref_core.morphology import kiwi

DATA = Path(__file__).parents[1] / "korcoref_core" / "data"
CLASSES = {
    "CV_POSITION": "person", "CV_OCCUPATION": "person", "CV_SPORTS_POSITION": "person", "CV_RELATION": "kin",
    "AM_BIRD": "animal", "AM_FISH": "animal", "AM_INSECT": "animal", "AM_MAMMALIA": "animal",
    "AM_REPTILIA": "animal", "PT_FLOWER": "plant", "PT_TREE": "plant", "PT_GRASS": "plant", "CV_FOOD": "food",
    "CV_DRINK": "food", "TMM_DISEASE": "disease",
}  # fmt: skip
BIOGRAPHY = re.compile(r"\d+년[^)]*~[^)]*\)[은는] .* ([가-힣]{2,6})이다\.$")
# Nouns of those classes whose everyday sense is another.
AMBIGUOUS = {
    "가장", "부자", "부상", "정상", "주연", "조연", "화상", "천공", "소스", "심판", "사자", "오리", "기장",
    "문서", "센터", "소속", "왕조", "출신", "모델", "경찰", "걸그룹", "무장", "의원직", "대통령직",
    "부산시장", "가드", "미스코리아",
}  # fmt: skip
MIN_BIOGRAPHIES = 30
MIN_TERM_PAGE = 700  # characters
ARTICLES = 3000
ARTICLE_CHARACTERS = 1200
MIN_SHARE_OF_ARTICLES = 0.01


def is_common_noun(word: str) -> bool:
    return all(token.tag in ("NNG", "XSN") for token in kiwi().tokenize(word + "의")[:-1])


def classed_nouns(classes_path: str, pages: list[dict[str, Any]]) -> dict[str, set[str]]:
    """Nouns whose commonest fine class is one of ours, and the nouns that define people's pages."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for line in islice(read_lines(classes_path), 1, None):
        form, fine_class, count = line.rstrip("\n").split("\t")
        counts[form][fine_class] += int(count)
    nouns = defaultdict(set)
    for form, seen in counts.items():
        fine_class, count = seen.most_common(1)[0]
        if fine_class in CLASSES and count > 1 and re.fullmatch("[가-힣]{2,6}", form):
            nouns[CLASSES[fine_class]].add(form)
    matches = (BIOGRAPHY.search(page["description"]) for page in pages)
    occupations = Counter(match[1] for match in matches if match)
    nouns["person"] |= {noun for noun, count in occupations.items() if count >= MIN_BIOGRAPHIES}
    titles = tuple(noun for noun, label in NOUNS.items() if label == "title" and len(noun) > 1)
    return {
        label: {word for word in words if is_common_noun(word) and not word.endswith(titles)} - AMBIGUOUS
        for label, words in nouns.items()
    }


def everyday_nouns(text_path: str) -> dict[str, set[str]]:
    """Nouns found in many articles, and those that are mostly the root of a verb."""
    articles: Counter[str] = Counter()
    uses: Counter[str] = Counter()
    verbal: Counter[str] = Counter()
    for article in islice(read_json_lines(text_path), ARTICLES):
        tokens = kiwi().tokenize(article["text"][:ARTICLE_CHARACTERS])
        nouns = [(token.form, after.tag) for token, after in zip(tokens, tokens[1:]) if token.tag == "NNG"]
        articles.update({form for form, _ in nouns})
        uses.update(form for form, _ in nouns)
        verbal.update(form for form, tag in nouns if tag.startswith(("XSV", "XSA")))
    return {
        "generic": {noun for noun, count in articles.items() if count >= MIN_SHARE_OF_ARTICLES * ARTICLES},
        "verbal": {noun for noun, count in verbal.items() if count > 1 and count >= 0.3 * uses[noun]},
    }


def terms(pages: list[dict[str, Any]]) -> set[str]:
    """Common nouns and compounds that have an article of some length."""
    titles = (page["title"] for page in pages if page["length"] >= MIN_TERM_PAGE)
    short = (title for title in titles if re.fullmatch("[가-힣 ]{2,8}", title))
    return {title.replace(" ", "") for title in short if is_common_noun(title)}


def write(name: str, credit: str, lists: dict[str, set[str]]) -> None:
    lines = [f"# Written by scripts/derive_lexicons.py from {credit}."]
    lines += [f"{label}\t{' '.join(sorted(words))}" for label, words in sorted(lists.items())]
    (DATA / name).write_text("\n".join(lines) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--classes", required=True, help="nouns with their fine classes: form, class, count")
    parser.add_argument("--pages", required=True, nargs="+", help="Wikipedia pages with a description")
    parser.add_argument("--text", required=True, help="Wikipedia articles")
    args = parser.parse_args()
    pages = [page for path in args.pages for page in read_json_lines(path, "title", "description", "length")]
    credit = "Korean Wikipedia (CC BY-SA)"
    write("derived_nouns.tsv", f"korean-named-entity/konne and {credit}", classed_nouns(args.classes, pages))
    write("derived_words.tsv", credit, everyday_nouns(args.text) | {"term": terms(pages)})


if __name__ == "__main__":
    main()
