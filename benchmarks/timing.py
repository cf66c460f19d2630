"""What the speed benchmarks share: texts, and commands timed from start to exit."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from korcoref_core.files import read_json_lines

KORCOREF = [sys.executable, "-m", "korcoref_pipelines.cli"]
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process


def timed(command: Sequence[object], cores: int = 1) -> Timing:
    """Runs a command on that many cores, with one thread to a process. Linux only."""
    allowed = sorted(os.sched_getaffinity(0))[-cores:]
    started = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)),
        env=os.environ | _ONE_THREAD,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    ) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed:\n{output[-2000:]}")
    return Timing(time.perf_counter() - started, usage.ru_maxrss / 1024)


def first_texts(path: str, words: int) -> list[str]:
    texts = []
    for record in read_json_lines(path, "text"):
        texts.append(record["text"])
        words -= len(texts[-1].split())
        if words <= 0:
            break
    return texts


def count_words(texts: Iterable[str]) -> int:
    return sum(len(text.split()) for text in texts)


def write_records(path: Path, records: Iterable[dict]) -> Path:
    path.write_text("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records), "utf-8")
    return path


def show(what: str, words: int, timing: Timing, remark: str = "") -> None:
    figures = f"{timing.seconds:7.1f} s {words / timing.seconds:8,.0f} words/s {timing.megabytes:6,.0f} MB"
    print(f"{what:36}{figures}  {remark}".rstrip(), flush=True)
