"""Times each shape of input and each interface on one core, start-up included. See docs/speed.md."""

import argparse
import gzip
import json
import re
import sys
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from speed import PIPE, READ
from timing import KORCOREF, count_words, first_texts, show, timed, write_records

from korcoref_core.files import read_json_lines

ONE_BY_ONE = READ + "from korcoref_pipelines import Resolver\nfor _ in map(Resolver(), texts): pass"
TRANSFORM = READ + (
    "import apache_beam as beam\nfrom korcoref_pipelines import ResolveCoreference\n"
    "with beam.Pipeline('FnApiRunner', argv=[]) as p:\n"
    " p | beam.Create([(str(n), text) for n, text in enumerate(texts)]) | ResolveCoreference()"
)
LIBRARIES = "import torch, kiwipiepy; kiwipiepy.Kiwi(load_multi_dict=False).tokenize('가')"
TINY_FILES = 20_000


class Bench:
    def __init__(self, data: Path, words: int, folder: Path) -> None:
        self.data, self.words, self.folder, self._numbers = data, words, folder, count()
        self.articles = first_texts(str(data / "text" / "kowiki-7.jsonl.xz"), words)

    def new_path(self, suffix: str = "") -> Path:
        return self.folder / f"{next(self._numbers)}{suffix}"

    def json_lines(self, texts: list[str]) -> Path:
        return write_records(self.new_path(".jsonl"), ({"text": text} for text in texts))

    def text_file(self, text: str) -> Path:
        path = self.new_path(".txt")
        path.write_text(text, "utf-8")
        return path

    def run(self, what: str, texts: list[str], source: Path | None = None) -> None:
        output = self.new_path()
        timing = timed(
            [*KORCOREF, "run", source or self.json_lines(texts), "--output", output, "--workers=1"]
        )
        stages = json.loads((output / "metrics.json").read_text())["run"]["stage_seconds"]
        show(what, count_words(texts), timing, f"{sum(stages.values()):.1f} s in the stages")

    def shapes(self) -> None:
        sentences = first_texts(str(self.data / "ner" / "klue-ner-train.jsonl.xz"), self.words)
        novels = " ".join(first_texts(str(self.data / "coref" / "novels-whole-train.jsonl"), self.words))
        self.run("Wikipedia", self.articles)
        self.run(
            "press releases", first_texts(str(self.data / "eval-only/press-releases.jsonl.xz"), self.words)
        )
        self.run("one-sentence reviews and news", sentences)
        self.run("novels as one document", [novels])
        self.run("a tenth of that document", [novels[: len(novels) // 10]])
        (tiny := self.new_path()).mkdir()
        for number, sentence in enumerate(sentences[:TINY_FILES]):
            (tiny / f"{number}.txt").write_text(sentence, "utf-8")
        self.run(f"{len(sentences[:TINY_FILES]):,} tiny files", sentences[:TINY_FILES], tiny)
        (compressed := self.new_path(".jsonl.gz")).write_bytes(
            gzip.compress(self.json_lines(self.articles).read_bytes())
        )
        self.run("Wikipedia, compressed", self.articles, compressed)

    def interfaces(self) -> None:
        words, source = count_words(self.articles), self.json_lines(self.articles)
        text = self.text_file("\n".join(self.articles))
        for what, command in {
            "Resolver.pipe": [sys.executable, "-c", PIPE, source],
            "Resolver()(text)": [sys.executable, "-c", ONE_BY_ONE, source],
            "ResolveCoreference": [sys.executable, "-c", TRANSFORM, source],
            "resolve": [*KORCOREF, "resolve", text],
            "analyze": [*KORCOREF, "analyze", text],
            "space": [*KORCOREF, "space", text],
        }.items():
            show(what, words, timed(command))
        unspaced = self.text_file(re.sub(" +", "", "\n".join(self.articles)))
        show("space, on text without spaces", words, timed([*KORCOREF, "space", unspaced]))
        links, gold = self.data / "linking" / "links.jsonl.xz", self.data / "coref" / "novels-train.jsonl"
        for path, command in [
            (links, ["link", links]),
            (gold, ["evaluate", gold, "--output", self.new_path(), "--workers=1"]),
            (gold, ["score", gold, gold]),
        ]:
            words = count_words(record["text"] for record in read_json_lines(str(path)))
            show(f"{command[0]}, {words:,} words", words, timed([*KORCOREF, *command]))

    def start_up(self) -> None:
        paragraph = self.text_file(self.articles[0][:500])
        for what, command in {
            "korcoref --help": [*KORCOREF, "--help"],
            "loading Kiwi and torch": [sys.executable, "-c", LIBRARIES],
            "resolve on a paragraph": [*KORCOREF, "resolve", paragraph],
        }.items():
            print(f"{what:36}{min(timed(command) for _ in range(3)).seconds:7.2f} s", flush=True)


def main() -> None:
    parts = ["shapes", "interfaces", "start_up"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the public corpora")
    parser.add_argument("--words", type=int, default=250_000, help="the most to take for each shape")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        bench = Bench(args.data, args.words, Path(folder))
        for part in args.only:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
