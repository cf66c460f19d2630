"""A model folder: one safetensors file per part, each with its settings and format version."""

import hashlib
import json
import posixpath
from collections.abc import Mapping
from typing import Any

import fsspec
import safetensors.torch
import torch
from torch import Tensor

from korcoref_core.errors import UsageError
from korcoref_models.settings import SHIPPED_MODEL

FORMAT_VERSION = 1
_SUFFIX = ".safetensors"
_SETTINGS = "_settings"
_SCALE = "._scale"
_SMALLEST_QUANTISED = 4096


def save_part(folder: str, part: str, tensors: Mapping[str, Tensor], settings: Mapping[str, Any]) -> None:
    """Stores large float matrices as int8 with a scale per row, and `settings` as JSON."""
    stored = {}
    for name, tensor in tensors.items():
        tensor = tensor.detach().cpu().contiguous()
        if tensor.is_floating_point() and tensor.dim() > 1 and tensor.numel() >= _SMALLEST_QUANTISED:
            scale = tensor.float().flatten(1).abs().amax(1).clamp(min=1e-8) / 127
            stored[name + _SCALE] = scale = scale.view(-1, *[1] * (tensor.dim() - 1))
            tensor = (tensor / scale).round().to(torch.int8)
        stored[name] = tensor.clone()
    header = json.dumps({"format_version": FORMAT_VERSION, **settings}, ensure_ascii=False).encode()
    stored[_SETTINGS] = torch.frombuffer(bytearray(header), dtype=torch.uint8)
    filesystem, root = fsspec.url_to_fs(folder)
    filesystem.makedirs(root, exist_ok=True)
    path = posixpath.join(root, part + _SUFFIX)
    filesystem.pipe_file(path + ".partial", safetensors.torch.save(stored))
    filesystem.mv(path + ".partial", path)


def _locate(folder: str | None, part: str) -> tuple[fsspec.AbstractFileSystem, str]:
    filesystem, root = fsspec.url_to_fs(folder or SHIPPED_MODEL)
    return filesystem, posixpath.join(root, part + _SUFFIX)


def load_part(folder: str | None, part: str) -> tuple[dict[str, Tensor], dict[str, Any]]:
    """What `save_part` was given. A `folder` of None is the shipped model."""
    filesystem, path = _locate(folder, part)
    try:
        stored = safetensors.torch.load(filesystem.cat_file(path))
    except (OSError, safetensors.SafetensorError) as error:
        raise UsageError(f"cannot load the model file {path}: {error}") from error
    settings = json.loads(stored.pop(_SETTINGS).numpy().tobytes())
    if settings.pop("format_version") > FORMAT_VERSION:
        raise UsageError(f"{path} was written by a newer korcoref: upgrade to read it")
    for name in [name for name in stored if name.endswith(_SCALE)]:
        quantised = name.removesuffix(_SCALE)
        stored[quantised] = stored[quantised] * stored.pop(name)
    return stored, settings


def part_digest(folder: str | None, part: str) -> str:
    filesystem, path = _locate(folder, part)
    return hashlib.sha256(filesystem.cat_file(path)).hexdigest()[:16]


def complete_folder(folder: str, base: str | None) -> None:
    """Copies in the parts of `base` that `folder` lacks, so that it runs by itself."""
    source, source_root = fsspec.url_to_fs(base or SHIPPED_MODEL)
    target, root = fsspec.url_to_fs(folder)
    target.makedirs(root, exist_ok=True)
    for path in source.ls(source_root, detail=False):
        copy = posixpath.join(root, posixpath.basename(path))
        if path.endswith(_SUFFIX) and not target.exists(copy):
            target.pipe_file(copy, source.cat_file(path))
