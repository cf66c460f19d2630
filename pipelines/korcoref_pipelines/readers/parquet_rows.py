"""Parquet, a few rows and only the needed columns at a time."""

from collections.abc import Iterator
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from korcoref_core.errors import InputError
from korcoref_pipelines.readers.decoding import MARK_BAD_BYTES, encoding_fault
from korcoref_pipelines.readers.options import ReadOptions
from korcoref_pipelines.readers.records import Row, find_field, missing_field, too_long

_BATCH_ROWS = 64


def parquet_rows(file: BinaryIO, options: ReadOptions) -> Iterator[Row]:
    parquet = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
    names = parquet.schema_arrow.names
    for option, wanted in (("--text-field", options.text_field), ("--id-field", options.id_field)):
        if wanted and not find_field(wanted, names):
            raise InputError(missing_field(wanted, names, option))
    found = (
        find_field(n, names) for n in (options.text_field, options.id_field or "id", *options.keep_columns)
    )
    columns = list(dict.fromkeys(filter(None, found)))
    number = 0
    for batch in parquet.iter_batches(_BATCH_ROWS, columns=columns, use_threads=False):
        for cells in zip(*(batch[name] for name in columns)):
            number += 1
            try:
                yield number, {name: _value(cell, options) for name, cell in zip(columns, cells)}
            except (ValueError, OverflowError) as error:
                yield number, str(error)


def _value(cell: pa.Scalar, options: ReadOptions) -> Any:
    if not isinstance(cell, pa.BinaryScalar) or not cell.is_valid:
        return cell.as_py()
    if cell.as_buffer().size > options.max_record_length:
        raise InputError(too_long(options))
    encoding = "utf-8" if isinstance(cell, pa.StringScalar) else options.encoding
    text = str(cell.as_buffer(), encoding, MARK_BAD_BYTES)
    if fault := encoding_fault(text, encoding):
        raise InputError(fault)
    return text
