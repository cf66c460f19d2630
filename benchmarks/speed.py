"""Times the default run beside spaCy and Kiwi alone, start-up included. See docs/speed.md."""

import argparse
import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import KORCOREF, Timing, count_words, first_texts, show, timed, write_records

READ = (
    "import json, sys; texts = (json.loads(line)['text'] for line in open(sys.argv[1], encoding='utf-8'))\n"
)
# On Wikipedia articles, spaCy is a little faster with this batch size than with 256.
SPACY = READ + "import spacy\nfor _ in spacy.load('ko_core_news_md').pipe(texts, batch_size=8): pass"
PIPE = READ + "from korcoref_pipelines import Resolver\nfor _ in Resolver().pipe(texts): pass"
KIWI = (
    READ + "from korcoref_core.morphology import kiwi, pieces\n"
    "for text in texts:\n for start, end in pieces(text): kiwi().tokenize(text[start:end])"
)


def compare(texts: list[str], spacy_python: str, rounds: int, folder: Path) -> None:
    source, output = write_records(folder / "in.jsonl", ({"text": text} for text in texts)), folder / "out"
    run = [*KORCOREF, "run", source, "--output", output, "--workers"]
    commands = {
        "spaCy": ([spacy_python, "-c", SPACY, source], 1),
        "run --workers 2": ([*run, 2], 2),
        "Kiwi alone": ([sys.executable, "-c", KIWI, source], 1),
        "Resolver.pipe": ([sys.executable, "-c", PIPE, source], 1),
        "run --workers 1": ([*run, 1], 1),
    }
    timings: dict[str, list[Timing]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, (command, cores) in commands.items():
            shutil.rmtree(output, ignore_errors=True)
            timings[name].append(timed(command, cores))
    for name, taken in timings.items():
        best = min(taken)
        show(name, count_words(texts), best, f"{min(timings['spaCy']).seconds / best.seconds:.2f} x spaCy")
    stages = json.loads((output / "metrics.json").read_text())["run"]["stage_seconds"]
    whole = timings["run --workers 1"][-1].seconds
    stages["start-up and Beam"] = whole - sum(stages.values())
    print(", ".join(f"{name} {seconds / whole:.0%}" for name, seconds in stages.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", help="JSON lines with a text field")
    parser.add_argument("--spacy-python", default=sys.executable, help="a Python that has ko_core_news_md")
    parser.add_argument("--words", type=int, default=1_000_000, help="the most to take from each corpus")
    parser.add_argument("--rounds", type=int, default=1, help="the fastest counts")
    args = parser.parse_args()
    for path in args.corpora:
        texts = first_texts(path, args.words)
        print(f"\n{Path(path).name}: {len(texts):,} documents, {count_words(texts):,} words")
        with TemporaryDirectory() as folder:
            compare(texts, args.spacy_python, args.rounds, Path(folder))


if __name__ == "__main__":
    main()
