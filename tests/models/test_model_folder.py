from pathlib import Path

import pytest
import torch

from korcoref_core.errors import UsageError
from korcoref_models import model_folder
from korcoref_models.model_folder import complete_folder, load_part, save_part
from korcoref_models.settings import SHIPPED_MODEL


def test_a_part_comes_back_within_quantisation_error(tmp_path):
    torch.manual_seed(0)
    tensors = {"large": torch.randn(100, 64), "small": torch.randn(3, 3), "ids": torch.arange(5)}
    save_part(str(tmp_path), "part", tensors, {"이름": [1, 2]})
    loaded, settings = load_part(str(tmp_path), "part")
    assert settings == {"이름": [1, 2]}
    assert loaded.keys() == tensors.keys()
    assert (loaded["large"] - tensors["large"]).abs().max() < 0.02
    assert torch.equal(loaded["small"], tensors["small"]) and torch.equal(loaded["ids"], tensors["ids"])


def test_missing_damaged_and_newer_files_are_named(tmp_path, monkeypatch):
    (tmp_path / "damaged.safetensors").write_bytes(b"not weights")
    with monkeypatch.context() as patch:
        patch.setattr(model_folder, "FORMAT_VERSION", 99)
        save_part(str(tmp_path), "newer", {}, {})
    for part in ("missing", "damaged", "newer"):
        with pytest.raises(UsageError, match=f"{part}.safetensors"):
            load_part(str(tmp_path), part)


def test_completing_a_folder_keeps_what_was_trained(tmp_path):
    save_part(str(tmp_path), "encoder", {}, {"mine": True})
    complete_folder(str(tmp_path), None)
    assert load_part(str(tmp_path), "encoder")[1] == {"mine": True}
    assert {p.name for p in tmp_path.iterdir()} == {p.name for p in Path(SHIPPED_MODEL).glob("*.safetensors")}
