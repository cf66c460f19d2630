"""`korcoref train resolver` learns a convention that the shipped models do not have."""

import json
import re

import pytest

from korcoref_models.resolver import Resolver
from korcoref_pipelines.cli import main

NAMES = ["강도윤", "문태경", "박서준", "이하준", "최민재", "정우진", "김재호", "윤성민"]


def labelled(first, second):
    """Here 그 is always the object of the sentence before, where the rules choose its subject."""
    text = f"{first}은 어제 {second}을 만났다. 그는 서울로 떠났다."
    spans = [re.search(word, text).span() for word in (first, second, "그(?=는)")]
    return {"id": first + second, "text": text, "clusters": [spans[:1], spans[1:]]}


@pytest.fixture
def files(tmp_path):
    documents = [labelled(a, b) for a in NAMES for b in NAMES if a != b]
    for name, part in {"train": documents, "dev": documents[::7]}.items():
        (tmp_path / f"{name}.jsonl").write_text("".join(json.dumps(d) + "\n" for d in part))
    return [str(tmp_path / "train.jsonl"), "--dev", str(tmp_path / "dev.jsonl")]


@pytest.mark.parametrize(
    ("resolver", "options"), [("pair", []), ("hybrid", []), ("ranker", []), ("ranker", ["--fine-tune"])]
)
def test_the_model_folder_runs_what_was_learnt(resolver, options, files, tmp_path, capsys):
    model = str(tmp_path / "m")
    arguments = ["--resolver", resolver, "--steps", "80", "--output", model, *options]
    assert main(["train", "resolver", *files, *arguments]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out)["conll"] == 1 and "80/80" in printed.err
    document = Resolver(resolver=resolver, model=model, kb="none")(labelled("오현석", "한지훈")["text"])
    assert ["한지훈", "그"] in [[m.text for m in entity.mentions] for entity in document.entities]


def test_a_seed_fixes_the_weights(files, tmp_path):
    def weights(name, seed):
        main(
            ["train", "resolver", files[0], "--steps", "3", "--seed", seed, "--output", str(tmp_path / name)]
        )
        return (tmp_path / name / "ranker.safetensors").read_bytes()

    assert weights("a", "1") == weights("b", "1") != weights("c", "2")


@pytest.mark.parametrize(
    ("options", "message"),
    [([], "name a labelled FILE"), (["--threshold", "2"], "between 0 and 1"), (["--steps", "0"], "above 0")],
)
def test_wrong_usage(options, message, tmp_path, capsys):
    assert main(["train", "resolver", "--output", str(tmp_path), *options]) == 2
    assert message in capsys.readouterr().err
