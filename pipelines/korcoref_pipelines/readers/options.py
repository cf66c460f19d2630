"""How sources are read."""

import argparse
from dataclasses import dataclass, fields

from korcoref_core.errors import UsageError

FORMATS = ("json", "parquet", "csv", "tsv", "text")


@dataclass(frozen=True)
class ReadOptions:
    text_field: str = "text"
    id_field: str | None = None  # None: the field "id", where there is one
    encoding: str = "utf-8"
    keep_columns: tuple[str, ...] = ()
    input_format: str | None = None  # None: by each file's extension
    max_characters: int = 4_000_000

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding)
        except LookupError:
            raise UsageError(f"unknown encoding {self.encoding!r}: try utf-8, cp949 or utf-16") from None
        if self.input_format not in (None, *FORMATS):
            raise UsageError(f"the input format must be one of {', '.join(FORMATS)}")
        if self.max_characters < 1:
            raise UsageError("--max-characters must be positive")

    @property
    def max_record_length(self) -> int:
        """Of a record as written: JSON may spend six characters on one, and has other fields."""
        return 6 * self.max_characters + 1_000_000


def add_text_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoding",
        default=ReadOptions.encoding,
        help="of the input, such as cp949 or utf-16; never guessed (default: %(default)s)",
    )
    parser.add_argument(
        "--max-characters",
        default=ReadOptions.max_characters,
        type=int,
        metavar="N",
        help="a longer text is rejected (default: %(default)s)",
    )


def add_read_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--text-field", default=ReadOptions.text_field, metavar="NAME", help="(default: %(default)s)")
    add("--id-field", metavar="NAME", help="(default: id, or else the file name and record number)")
    add_text_options(parser)
    add(
        "--keep-columns",
        default=(),
        type=lambda names: tuple(dict.fromkeys(filter(None, map(str.strip, names.split(","))))),
        metavar="NAME,...",
        help="fields of yours to copy into the documents table, as strings",
    )
    add("--input-format", choices=FORMATS, help="of every input (default: by each file's extension)")


def read_options_from(args: argparse.Namespace) -> ReadOptions:
    return ReadOptions(
        **{f.name: getattr(args, f.name) for f in fields(ReadOptions) if hasattr(args, f.name)}
    )
