"""`korcoref train mentions` learns a convention that the rules lack: only objects are mentions."""

import json
from itertools import product

import pytest

from korcoref_core.labelled import LabelledDocument, write_labelled
from korcoref_models.mention_tagging.architectures import ARCHITECTURES
from korcoref_models.resolver import Resolver
from korcoref_pipelines.cli import main

OBJECTS = ["사과를", "낡은 지도를", "국수를", "새 의자를", "빵을"]


@pytest.fixture
def corpus(tmp_path):
    documents = []
    for place, thing in product(["시장에서", "어제 가게에서", "길에서"], OBJECTS):
        start = len(place) + 1
        documents.append(LabelledDocument("", f"{place} {thing} 샀다.", [[(start, start + len(thing) - 1)]]))
    write_labelled(str(tmp_path / "train.jsonl"), documents)
    return str(tmp_path / "train.jsonl")


def train(corpus, output, *options):
    return main(["train", "mentions", corpus, "--output", str(output), *options])


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_each_architecture_learns(architecture, corpus, tmp_path, capsys):
    options = ["--architecture", architecture, "--hidden", "48", "--epochs", "80", "--hold-out", "4"]
    assert train(corpus, tmp_path / "m", *options) == 0
    out, progress = capsys.readouterr()
    scores = json.loads(out)
    assert (scores["documents"], scores["tagger"]["f1"]) == (3, 1)
    assert scores["rules"]["f1"] < 0.7
    assert "dev F1 1.000" in progress


def test_fine_tuning_gives_a_folder_that_runs(corpus, tmp_path):
    assert train(corpus, tmp_path / "m", "--fine-tune", "--epochs", "60") == 0
    resolver = Resolver(
        model=str(tmp_path / "m"), mentions="neural", resolver="rules", singletons="all", kb="none"
    )
    assert [entity.mentions[0].text for entity in resolver("시장에서 국수를 샀다.").entities] == ["국수"]


def test_the_seed_fixes_the_weights(corpus, tmp_path):
    def weights(seed):
        options = ["--characters", corpus, "--no-guide", "--hidden", "8", "--epochs", "2", "--seed", seed]
        assert train(corpus, tmp_path / "m", *options) == 0
        return (tmp_path / "m" / "mentions.safetensors").read_bytes()

    assert weights("1") == weights("1") != weights("2")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--fine-tune", "--architecture", "rnn"], "--fine-tune keeps"),
        (["--epochs", "0"], "--epochs: expected a whole number above 0"),
        (["--hold-out", "1"], "--hold-out must be at least 2"),
        (["--hold-out", "99"], "not 15"),
        (["--dev", "CORPUS"], "also a dev document"),
    ],
)
def test_wrong_usage(options, message, corpus, tmp_path, capsys):
    assert train(corpus, tmp_path / "m", *(option.replace("CORPUS", corpus) for option in options)) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "m").exists()


def test_a_file_without_mentions_is_named(tmp_path, capsys):
    write_labelled(str(tmp_path / "bare.jsonl"), [LabelledDocument("a", "비가 온다.", [])])
    assert train(str(tmp_path / "bare.jsonl"), tmp_path / "m") == 1
    assert "bare.jsonl: no labelled mentions" in capsys.readouterr().err
