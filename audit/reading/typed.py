"""Read as text the formats whose columns have types: Parquet, Stata and JSON."""

import json
import struct
import warnings
from contextlib import suppress
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from audit.errors import AuditError
from audit.reading.grid import Grid, Origin, Request, refuse_too_many_rows
from audit.reading.header import find_header


def read_parquet(content: bytes, file_name: str, request: Request) -> Grid:
    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(content))
        refuse_too_many_rows(file_name, file.metadata.num_rows)
        names = file.schema_arrow.names
        positions = request.positions(find_header([names], request.wanted), file_name)
        columns = {name: _as_text(file.read([names[at]])[0]) for name, at in positions.items()}
    except (pa.ArrowException, OSError) as error:
        raise AuditError(
            f"{file_name} is damaged, or an audited column holds nested data. Export it again."
        ) from error
    lines = np.arange(2, file.metadata.num_rows + 2, dtype=np.int32)
    return Grid(columns, lines, Origin(file_name))


def read_stata(content: bytes, file_name: str, request: Request) -> Grid:
    """A coded answer is read as its label."""
    try:
        with warnings.catch_warnings(action="ignore"):
            table = pd.read_stata(BytesIO(content))
    except (ValueError, struct.error, KeyError) as error:
        raise AuditError(
            f"{file_name} is a Stata file that is damaged, or gives two codes one label. In Stata, "
            "save it as CSV with export delimited."
        ) from error
    return _from_frame(table, file_name, request)


def read_json(content: bytes, file_name: str, request: Request) -> Grid:
    """Read a list of records, or one on each line. A nested field is named as in job.title."""
    records: Any = None
    with suppress(ValueError):
        records = json.loads(content, parse_int=str, parse_float=str)
    if records is None:
        with suppress(ValueError):
            lines = filter(bytes.strip, content.splitlines())
            records = [json.loads(line, parse_int=str, parse_float=str) for line in lines]
    if isinstance(records, dict):
        lists = list(filter(_are_records, records.values()))
        records = lists[0] if len(lists) == 1 else None
    if not _are_records(records):
        raise AuditError(
            f"{file_name} is JSON that is cut off, has other text in it, or is not one list of "
            "records. Export it again, or save the table as CSV."
        )
    return _from_frame(pd.json_normalize(list(map(_unlisted, records))), file_name, request)


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(one, dict) for one in value)


def _unlisted(value: Any) -> Any:
    """Join a list's values with semicolons, field by field where they are records."""
    if isinstance(value, dict):
        return {key: _unlisted(one) for key, one in value.items()}
    if _are_records(value):
        keys = dict.fromkeys(key for one in value for key in one)
        return {key: _unlisted([one[key] for one in value if key in one]) for key in keys}
    if isinstance(value, list):
        return ";".join(str(_unlisted(one)) for one in value if one is not None)
    return str(value).lower() if isinstance(value, bool) else value


def _from_frame(table: pd.DataFrame, file_name: str, request: Request) -> Grid:
    refuse_too_many_rows(file_name, len(table))
    columns = {}
    header = find_header([list(table.columns)], request.wanted)
    for name, at in request.positions(header, file_name).items():
        column = table.iloc[:, at]
        held = pa.array(column.astype("str") if column.dtype.kind == "O" else column)
        columns[name] = _as_text(pa.chunked_array(held if hasattr(held, "chunks") else [held]))
    return Grid(columns, np.arange(2, len(table) + 2, dtype=np.int32), Origin(file_name))


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_list(column.type) or pa.types.is_large_list(column.type):
        column = pc.binary_join(column.cast(pa.list_(pa.string())), ";")
    if pa.types.is_floating(column.type):
        column = pc.if_else(pc.is_nan(column), None, column)
        # Ids beside a blank are stored as floats, and must not turn into 1.2e+10.
        is_whole = pc.and_(pc.equal(pc.floor(column), column), pc.less(pc.abs(column), 2.0**53))
        if pc.all(is_whole).as_py():
            column = column.cast(pa.int64())
    return column.cast(pa.string()).fill_null("")
