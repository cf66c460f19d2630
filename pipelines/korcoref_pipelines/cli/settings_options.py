"""The options that fill `Settings`, shared by the commands that run stages."""

import argparse
from dataclasses import fields
from typing import Any

from korcoref_models.settings import CHOICES, Settings

_OPTIONS: dict[str, dict[str, Any]] = {
    "resolver": {"help": "how mentions are linked (default: %(default)s)"},
    "mentions": {"help": "how mentions are found (default: %(default)s)"},
    "spacing": {"help": "which sentences get their spaces repaired (default: %(default)s)"},
    "singletons": {"help": "which entities of one mention are kept (default: %(default)s)"},
    "parser": {"help": "the dependency parser (default: %(default)s)"},
    "sieves": {
        "help": "the sieves to run, in place of the default ones",
        "metavar": "NAME,...",
        "type": lambda names: tuple(names.split(",")),
    },
    "kb": {"help": "a knowledge base, or none (default: the shipped one)", "metavar": "DIR|none"},
    "model": {"help": "a folder from `korcoref train` (default: the shipped one)", "metavar": "DIR"},
    "dictionary": {"help": "your names, aliases and corrections", "metavar": "FILE"},
    "device": {"help": "where the networks run: cpu, cuda, ... (default: %(default)s)"},
}


def add_settings_options(parser: argparse.ArgumentParser, *names: str) -> None:
    """Adds the named options, or all of them."""
    for name in names or _OPTIONS:
        parser.add_argument(
            f"--{name}", default=getattr(Settings, name), choices=CHOICES.get(name), **_OPTIONS[name]
        )


def settings_from(args: argparse.Namespace) -> Settings:
    return Settings(**{f.name: getattr(args, f.name) for f in fields(Settings) if hasattr(args, f.name)})
