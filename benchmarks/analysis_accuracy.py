"""Scores `korcoref analyze` from raw text: named entities on KLUE-NER, and trees on KLUE-DP."""

import argparse
import json
import subprocess
import sys
from collections import Counter
from typing import Any

from korcoref_core.files import read_json_lines
from korcoref_core.treebanks import read_trees


def analyze(lines: list[str], options: list[str]) -> list[dict[str, Any]]:
    command = [sys.executable, "-m", "korcoref_pipelines.cli", "analyze", "--sentence-per-line", *options]
    output = subprocess.run(
        command, input="\n".join(lines).encode(), stdout=subprocess.PIPE, check=True
    ).stdout
    return [json.loads(line) for line in output.splitlines()]


def score_names(path: str, options: list[str]) -> None:
    records = list(read_json_lines(path, "text", "entities"))
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for record, analysis in zip(
        records, analyze([record["text"] for record in records], options), strict=True
    ):
        gold = set(map(tuple, record["entities"]))
        found = {(name["start"], name["end"], name["type"]) for name in analysis["named_entities"]}
        right.update(kind for *_, kind in gold & found)
        total.update(kind for *_, kind in [*gold, *found])
    f1 = {kind: 200 * right[kind] / total[kind] for kind in sorted(total)}
    print(
        f"names: macro F1 {sum(f1.values()) / len(f1):.1f};", ", ".join(f"{k} {v:.1f}" for k, v in f1.items())
    )


def score_trees(path: str, options: list[str]) -> None:
    trees = read_trees(path)
    attached = labelled = 0
    for tree, analysis in zip(trees, analyze([" ".join(tree.words) for tree in trees], options), strict=True):
        for head, label, word in zip(tree.heads, tree.labels, analysis["words"], strict=True):
            attached += word["head"] == head + 1
            labelled += word["head"] == head + 1 and word["label"] == label
    words = sum(len(tree.words) for tree in trees)
    print(f"trees: UAS {100 * attached / words:.1f}, LAS {100 * labelled / words:.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `korcoref analyze`.")
    parser.add_argument("--names", required=True)
    parser.add_argument("--trees", required=True)
    args, rest = parser.parse_known_args()
    score_names(args.names, rest)
    score_trees(args.trees, rest)
