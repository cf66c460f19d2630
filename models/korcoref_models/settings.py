"""The options that choose and configure the stages. Light to import, and safe to send to workers."""

from dataclasses import dataclass
from pathlib import Path

from korcoref_core.errors import UsageError

SHIPPED_MODEL = str(Path(__file__).with_name("weights"))
SHIPPED_KB = str(Path(__file__).with_name("default_kb"))

CHOICES = {
    "resolver": ("rules", "pair", "hybrid", "ranker"),
    "mentions": ("rules", "neural"),
    "spacing": ("auto", "on", "off"),
    "singletons": ("named", "none", "all"),
    "parser": ("biaffine", "stack-pointer", "chunk-stack-pointer"),
}


@dataclass(frozen=True)
class Settings:
    resolver: str = "ranker"
    mentions: str = "rules"
    spacing: str = "auto"
    singletons: str = "named"
    parser: str = "biaffine"
    sieves: tuple[str, ...] | None = None  # None: the default sieves
    kb: str | None = None  # a folder or URL; None: the shipped one; "none": no linking
    model: str | None = None  # a folder or URL; None: the shipped one
    dictionary: str | None = None
    device: str = "cpu"

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise UsageError(f"{name} must be one of {', '.join(choices)}, not {getattr(self, name)!r}")
