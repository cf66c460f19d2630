import json
import re

import pytest

from korcoref_core.labelled import read_labelled
from korcoref_core.scoring import Scores
from korcoref_models import stages
from korcoref_pipelines.cli import main
from korcoref_pipelines.job.options import Evaluation, JobOptions

MARKED = [
    "[박서준|1] 대표는 [부산|2]에 갔다. [그|1]는 [부산|2]에서 강연했다.",
    "[한빛전자|1]는 새 공장을 지었다. [한빛전자|1]는 [이하늘|2] 씨를 뽑았다. [이 씨|2]는 기뻐했다.",
    "[정민아|1]는 [책|2]을 샀다. [그녀|1]는 [그 두꺼운 것|2]을 밤새 읽었다.",
]


def labelled(number, marked):
    text, chains = "", {}
    for before, form, entity in re.findall(r"([^\[]*)(?:\[(.*?)\|(\d)\])?", marked):
        text += before
        if form:
            chains.setdefault(entity, []).append([len(text), len(text) + len(form)])
            text += form
    return json.dumps({"id": f"d{number}", "text": text, "clusters": list(chains.values())}) + "\n"


def write_gold(site, marked):
    path = site.inputs / "gold.jsonl"
    path.write_text("".join(labelled(number, text) for number, text in enumerate(marked)))
    return path


def evaluate(site, **how):
    return site.run(options=JobOptions(evaluation=Evaluation(**how)), prune=True, rebuild=True)


def flat(scores):
    return [scores["conll"], *(v for m in scores.values() if isinstance(m, dict) for v in m.values())]


def scored(capsys, gold, site, *options):
    assert main(["score", str(gold), str(site.output / "response.jsonl"), "--json", *options]) == 0
    return pytest.approx(flat(json.loads(capsys.readouterr().out)))


@pytest.mark.parametrize("workers", [1, 2])
def test_any_number_of_workers_agrees_with_score(site, capsys, workers):
    marked = [f"[서울|1] [강|2] {'강 ' * (n % 3)}[서울|1] [산|2] [부산|1]" for n in range(40)]
    gold = write_gold(site, marked)
    stdout = site.command("evaluate", gold, "--output", site.output, "--workers", workers).stdout
    metrics = json.loads((site.output / "metrics.json").read_text())
    assert flat(metrics["scores"]) == scored(capsys, gold, site)
    low, high = metrics["evaluation"]["conll_interval"]
    assert 0 < low < metrics["scores"]["conll"] < high < 1
    assert f"{metrics['scores']['conll']:.2%}" in stdout and "By boundary" in stdout
    assert list(read_labelled(str(site.output / "key.jsonl"))) == list(read_labelled(str(gold)))
    total = sum((Scores(tuple(row["counts"])) for row in site.rows("scores")), Scores())
    assert total.conll == pytest.approx(metrics["scores"]["conll"])


def test_a_document_that_failed_counts_as_all_missed(site, toy):
    write_gold(site, ["[서울|1] [서울|1]", "[서울|1] [서울|1] RAISE"])
    assert evaluate(site)["scores"]["muc"] == {"recall": 0.5, "precision": 1, "f1": pytest.approx(2 / 3)}
    assert site.column("scores", "conll") == [0, 1]


def test_a_span_outside_its_text_names_its_place(site):
    (site.inputs / "gold.jsonl").write_text('{"id": "a", "text": "서울", "clusters": [[[0, 2], [3, 9]]]}')
    stderr = site.command("evaluate", site.inputs, "--output", site.output, status=1).stderr
    assert "gold.jsonl, line 1" in stderr and stderr.count("\n") == 1


@pytest.mark.parametrize("only_human", [False, True])
def test_the_sieves_add_up_to_the_score(site, capsys, monkeypatch, only_human):
    monkeypatch.setattr(stages, "BATCH_CHARACTERS", 1)  # a shard each, with its own sieves
    gold = write_gold(site, MARKED)
    metrics = evaluate(site, only_human=only_human)
    by_sieve = metrics["evaluation"]["by_sieve"]
    assert len(by_sieve) > 1 and by_sieve[0]["conll"] < by_sieve[-1]["conll"]
    assert flat({k: by_sieve[-1][k] for k in metrics["scores"]}) == scored(capsys, gold, site)
    assert flat(metrics["evaluation"]["by_match"]["exact"]) == scored(capsys, gold, site, "--match", "exact")
    chains = [c for document in read_labelled(str(site.output / "response.jsonl")) for c in document.clusters]
    assert sum(sieve["links"] for sieve in by_sieve) == sum(len(chain) - 1 for chain in chains)
    assert ([(0, 4), (17, 21)] in chains) != only_human  # 한빛전자


def test_link_precision_counts_links_that_the_key_parts(site):
    write_gold(site, ["[부산|1]은 크다. [부산|1]은 멀다.", "[부산|1]은 크다. [부산|2]은 멀다."])
    (sieve,) = evaluate(site)["evaluation"]["by_sieve"]
    assert (sieve["links"], sieve["link_precision"]) == (2, 0.5)


def test_gold_mentions_replace_detection(site):
    write_gold(site, MARKED)
    metrics = evaluate(site, gold_mentions=True, match="exact")
    assert metrics["scores"]["mentions"]["precision"] == 1 and metrics["scores"]["conll"] > 0.5
