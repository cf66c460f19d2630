"""Times reruns, a very long document, and the main process's memory. See docs/operations.md."""

import argparse
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from timing import KORCOREF, count_words, first_texts, show, timed, write_records


def reruns(sentences: list[str], folder: Path) -> None:
    (inputs := folder / "files").mkdir()
    for number, sentence in enumerate(sentences[:10_000]):
        (inputs / f"{number}.txt").write_text(sentence, "utf-8")
    run = [*KORCOREF, "run", inputs, "--output", folder / "reruns", "--workers=1"]
    timed(run)
    print(f"10,000 old files, nothing new: {timed(run).seconds:.1f} s")
    (inputs / "new.txt").write_text(sentences[0], "utf-8")
    print(f"10,000 old files, one new: {timed(run).seconds:.1f} s", flush=True)


def long_document(articles: list[str], folder: Path) -> None:
    for size in (200_000, 2_000_000):
        text = "\n".join(articles)[:size]
        source = write_records(folder / f"{size}.jsonl", [{"text": text}])
        run = [*KORCOREF, "run", source, "--output", folder / f"long-{size}", "--workers=1"]
        show(f"one document of {size:,} characters", count_words([text]), timed(run))


def memory_by_process(articles: list[str], copies: int, folder: Path) -> None:
    source = write_records(folder / "copies.jsonl", ({"text": text} for text in articles * copies))
    run = [*KORCOREF, "run", source, "--output", folder / f"copies-{copies}", "--workers=2"]
    peaks: dict[int, int] = {}
    with psutil.Popen(run, stderr=subprocess.DEVNULL) as main:
        while main.poll() is None:
            for process in psutil.process_iter(["ppid", "memory_info"]):
                if main.pid in (process.pid, process.info["ppid"]) and process.info["memory_info"]:
                    peaks[process.pid] = max(peaks.get(process.pid, 0), process.info["memory_info"].rss >> 20)
            time.sleep(0.2)
    print(f"{count_words(articles) * copies:,} words: MB of main, workers and runner", *peaks.values())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the public corpora")
    parser.add_argument("--millions", type=int, nargs="*", default=[1, 10], help="words, for the memory runs")
    args = parser.parse_args()
    wikipedia = first_texts(str(args.data / "text" / "kowiki-7.jsonl.xz"), 1_000_000)
    with TemporaryDirectory() as scratch:
        reruns(first_texts(str(args.data / "ner" / "klue-ner-train.jsonl.xz"), 200_000), Path(scratch))
        long_document(wikipedia, Path(scratch))
        for millions in args.millions:
            memory_by_process(wikipedia, millions, Path(scratch))
