"""Korean coreference and entity linking, in process (`Resolver`) or on Beam (`ResolveCoreference`)."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from korcoref_models.resolver import Resolver
    from korcoref_pipelines.transform import ResolveCoreference

__all__ = ["ResolveCoreference", "Resolver"]
_HOMES = {"Resolver": "korcoref_models.resolver", "ResolveCoreference": "korcoref_pipelines.transform"}


def __getattr__(name: str) -> Any:
    # Lazy, so that `Resolver` imports no Beam and `--help` imports no torch.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
