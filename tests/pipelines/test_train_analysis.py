"""`korcoref train analysis` from scratch, by self-training and by distillation."""

import json

import pytest

from korcoref_models.analysis.network import Encoder
from korcoref_pipelines.cli import main

TEXT = "솔미가 가람시에 갔다."
RECORDS = {
    "names": {"text": TEXT, "entities": [[0, 2, "OG"], [4, 7, "LC"]]},
    "mentions": {"id": "a", "text": TEXT, "clusters": [[[0, 2]], [[4, 7]]]},
    "text": {"text": "비가 온다."},
}
TREE = "1\t솔미가\t_\t_\t3\tNP_SBJ\n2\t가람시에\t_\t_\t3\tNP_AJT\n3\t갔다.\t_\t_\t0\tVP\n"


@pytest.fixture
def train(tmp_path, monkeypatch):
    monkeypatch.setattr("korcoref_models.training.analysis.recipe._BATCH_MORPHEMES", 60)
    paths = {"trees": tmp_path / "trees.tsv", **{kind: tmp_path / f"{kind}.jsonl" for kind in RECORDS}}
    for kind, path in paths.items():
        path.write_text(json.dumps(RECORDS[kind]) if kind in RECORDS else TREE, encoding="utf-8")

    def train(kinds, *options):
        files = [f"--{kind}={paths[kind.removeprefix('dev-')]}" for kind in kinds.split()]
        return main(["train", "analysis", *files, "--steps=40", f"--output={tmp_path / 'm'}", *options])

    return train


@pytest.mark.parametrize(
    ("more", "options"),
    [("mentions", ["--hidden=16"]), ("text", ["--fine-tune"]), ("text", ["--fine-tune", "--hidden=16"])],
)
def test_it_learns_the_labels(more, options, train, tmp_path, capsys):
    assert train(f"names trees dev-trees {more}", *options) == 0
    assert "UAS 100.0 LAS 100.0" in capsys.readouterr().err.splitlines()[-1]
    model = str(tmp_path / "m")
    assert (Encoder.load(model).sizes.hidden == 16) == ("--hidden=16" in options)
    (tmp_path / "in.txt").write_text(TEXT, encoding="utf-8")
    assert main(["analyze", str(tmp_path / "in.txt"), "--model", model]) == 0
    assert [name["type"] for name in json.loads(capsys.readouterr().out)["named_entities"]] == ["OG", "LC"]


@pytest.mark.parametrize(
    ("kinds", "options", "message"),
    [
        ("names", [], "needs --names, --trees and --mentions"),
        ("names trees mentions text", [], "add --fine-tune"),
        ("names", ["--fine-tune", "--hidden=999"], "at most"),
    ],
)
def test_wrong_usage(kinds, options, message, train, capsys):
    assert train(kinds, *options) == 2
    assert message in capsys.readouterr().err


def test_the_ranker_refuses_a_new_encoder_until_it_is_trained_on_it(train, tmp_path, capsys):
    train("names", "--fine-tune", "--hidden=16", "--steps=1")
    (tmp_path / "in.txt").write_text(TEXT, encoding="utf-8")
    resolve = ["resolve", str(tmp_path / "in.txt"), "--model"]
    assert main([*resolve, str(tmp_path / "m")]) == 2
    assert "another encoder" in capsys.readouterr().err
    assert main([*resolve, str(tmp_path / "m"), "--resolver=hybrid"]) == 0
    folders = [f"--model={tmp_path / 'm'}", f"--output={tmp_path / 'n'}", "--steps=1"]
    assert main(["train", "resolver", str(tmp_path / "mentions.jsonl"), *folders, "--fine-tune"]) == 2
    assert main(["train", "resolver", str(tmp_path / "mentions.jsonl"), *folders]) == 0
    assert main([*resolve, str(tmp_path / "n")]) == 0
