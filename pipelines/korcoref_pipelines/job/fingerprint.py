"""Everything besides the input that decides a folder's rows."""

import hashlib
import json
from dataclasses import asdict
from typing import Any

from korcoref_core.errors import UsageError
from korcoref_models.settings import SHIPPED_KB, SHIPPED_MODEL
from korcoref_pipelines.job.options import JobOptions
from korcoref_pipelines.output.store import Store
from korcoref_pipelines.output.tables import short_hash


def ingredients(options: JobOptions) -> dict[str, Any]:
    """Files count by their contents, wherever they lie. The device is left out: it does not choose rows."""
    settings = options.settings
    values = {
        **asdict(settings),
        **asdict(options.reading),
        "model": _contents("model", settings.model, SHIPPED_MODEL),
        "kb": None if settings.kb == "none" else _contents("kb", settings.kb, SHIPPED_KB),
        "dictionary": settings.dictionary and _contents("dictionary", settings.dictionary),
        "resolved_text": options.resolved_text_score,
        "evaluation": options.evaluation and asdict(options.evaluation),
        "device": None,
    }
    # Unset options are left out, so that a release which adds one changes no fingerprint.
    return json.loads(json.dumps({name: value for name, value in values.items() if value is not None}))


def fingerprint(values: dict[str, Any]) -> str:
    return short_hash(json.dumps(values, sort_keys=True), size=8)


def _contents(option: str, location: str | None, shipped: str = "") -> str:
    """A hash of the file at `location`, or of the tensor files directly in that folder."""
    store = Store(location or shipped)
    names = [
        name for name in store.names() if name == "." or (name.endswith(".safetensors") and "/" not in name)
    ]
    if location and not names:
        cause = "holds no .safetensors file" if store.exists("") else "does not exist"
        raise UsageError(f"--{option} {location} {cause}")
    digests = []
    for name in names:
        with store.open("" if name == "." else name) as file:
            digests += [name, hashlib.file_digest(file, "sha256").hexdigest()]
    return short_hash(*digests)
