"""Reads each format that a table may come in."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from crossrec_core.data.delimited import BATCH, HEAD, decoded, delimited, from_rows, usual_names
from crossrec_core.data.files import DAMAGE, check_unpacked, name_of, open_archive, opened
from crossrec_core.data.table import File, Table, distinct
from crossrec_core.work.errors import InputError, some
from crossrec_core.work.progress import report


def read_table(file: File, most: int | None = None) -> Table:
    """All rows, or the first `most`."""
    name = name_of(file.source)
    report(f"Reading {name}")
    if isinstance(file.source, pd.DataFrame):
        frame = file.source.iloc[:most]
        if levels := [level for level in frame.index.names if level is not None and level not in frame]:
            frame = frame.reset_index(levels)
        return _typed(file.label or name, [_from_pandas(cells) for _, cells in frame.items()], list(frame.columns))
    with opened(file.source) as (stream, extension):
        if extension in (".parquet", ".pq"):
            return _parquet(stream, name, most)
        if extension in (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods"):
            return _workbook(stream, name, extension, most)
        reader = _json if extension in (".jsonl", ".ndjson", ".json") else delimited
        return reader(stream, name, file, most)


def _typed(name: str, columns: list[Any], header: Iterable[object]) -> Table:
    cells = pa.table(columns, distinct(header))
    return Table(name, cells, np.arange(1, len(cells) + 1, dtype=np.int32), unit="row")


def _from_pandas(column: pd.Series) -> pa.Array:
    try:
        return pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError):  # mixed kinds
        return pa.array(column.astype(object).where(column.notna(), None).map(_as_text))


def _parquet(stream: IO[bytes], name: str, most: int | None) -> Table:
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(stream)
        groups = (file.metadata.row_group(group) for group in range(file.num_row_groups))
        check_unpacked(
            name, sum(max(group.total_byte_size, 4 * group.num_rows * group.num_columns) for group in groups)
        )
        cells = next(file.iter_batches(most)) if most and file.metadata.num_rows else file.read()
    except (pa.ArrowException, OSError):
        raise InputError(f"{name} is cut short, damaged or not a Parquet file.") from None
    return _typed(name, cells.columns, cells.column_names)


def _as_text(cell: object, separator: str = "|") -> str:
    if isinstance(cell, list):
        return separator.join(_as_text(part, separator) for part in cell)
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return str(int(cell))
    return "" if cell is None else str(cell)


def _workbook(stream: IO[bytes], name: str, extension: str, most: int | None) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if extension != ".xls":
            open_archive(stream, name)
        stream.seek(0)
        book = CalamineWorkbook.from_filelike(stream)
        sheets = {
            title: book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
            for title in book.sheet_names
        }
    except (CalamineError, *DAMAGE):
        raise InputError(f"{name} is cut short, damaged, locked or not a workbook.") from None
    best = max(sheets, key=lambda title: max((usual_names(row) for row in sheets[title][:HEAD]), default=0))
    rows = ((line, [_as_text(cell) for cell in row]) for line, row in enumerate(sheets[best], 1))
    table = from_rows(name, rows, most)
    if others := [title for title in sheets if title != best and sheets[title]]:
        return replace(table, notes=(*table.notes, f'{name}: read the sheet "{best}", and not {some(others)}.'))
    return table


def _json(stream: IO[bytes], name: str, file: File, most: int | None) -> Table:
    decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str).decode
    batches, lines = [], []

    def records(text: Iterable[str]) -> Iterator[dict[str, Any]]:
        for line, content in enumerate(text, 1):
            if content.strip():
                try:
                    record = dict(decode(content).items())
                except (ValueError, AttributeError, RecursionError):
                    raise InputError(f"{name}, line {line}: not one whole JSON object, as each line must be.") from None
                lines.append(line)
                yield record

    with decoded(stream, name, file.encoding) as text:
        found = islice(records(text), most)
        while batch := list(islice(found, BATCH)):
            report()
            fields = file.fields or dict.fromkeys(chain.from_iterable(batch))
            batches.append(pa.table({key: [_as_text(row.get(key), file.separator) for row in batch] for key in fields}))
    if not batches:
        raise InputError(f"{name} is empty.")
    return Table(name, pa.concat_tables(batches, promote_options="default"), np.array(lines, np.int32))
