"""A table as a file: exact for programs, and harmless for spreadsheets."""

import codecs
import io
import math
import os
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import IO, Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from crossrec_core.data.files import replacing
from crossrec_core.work.errors import InputError

BATCH = 200_000
EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CHARACTERS, EXCEL_DIGITS = 1_048_576, 16_384, 32_767, 15
FORMULA = r"^([\t\r\n]|[\s\p{Z}]*[=+\-@＝＋－＠])"


def _batches(table: pd.DataFrame) -> Iterator[pd.DataFrame]:
    return (table.iloc[start : start + BATCH] for start in range(0, len(table), BATCH))


def _csv_cells(column: pd.Series, defuse: bool) -> Any:
    if column.dtype.kind in "iuf":
        return pa.array(column, from_pandas=True).cast(pa.string()).fill_null("")
    cells = pa.chunked_array(pa.array(column.astype(str))).cast(pa.string()).combine_chunks()
    coded = cells.fill_null("").dictionary_encode()
    text = pc.replace_substring_regex(coded.dictionary, FORMULA, r"'\1") if defuse else coded.dictionary
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
    # Semicolons and tabs are quoted too: some spreadsheets split at them, and what follows could be a formula.
    return pc.if_else(pc.match_substring_regex(text, '[",;|\t\r\n]'), quoted, text).take(coded.indices)


def _csv(table: pd.DataFrame, stream: IO[bytes], spreadsheet: bool = False) -> None:
    for batch in (pd.DataFrame([[str(name) for name in table.columns]]), *_batches(table)):
        rows = pc.binary_join_element_wise(*(_csv_cells(column, spreadsheet) for _, column in batch.items()), ",")
        lines = pc.binary_join_element_wise(rows, "\r\n" if spreadsheet else "\n", "")
        stream.write(pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "")[0].as_buffer())


def _jsonl(table: pd.DataFrame, stream: IO[bytes]) -> None:
    for batch in _batches(table):
        stream.write(batch.to_json(orient="records", lines=True, date_format="iso", double_precision=15).encode())


def _xlsx(table: pd.DataFrame, stream: IO[bytes]) -> None:
    from xlsxwriter import Workbook

    if len(table) >= EXCEL_ROWS or len(table.columns) > EXCEL_COLUMNS:
        raise InputError(
            f"The table has {len(table):,} rows and {len(table.columns):,} columns, and Excel holds "
            f"{EXCEL_ROWS - 1:,} and {EXCEL_COLUMNS:,}. Use CSV or Parquet."
        )
    options = {"in_memory": True, "remove_timezone": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}
    book = Workbook(stream, options)
    sheet = book.add_worksheet()
    sheet.freeze_panes(1, 0)
    for place, (name, column) in enumerate(table.items()):
        cells = [str(name), *column.astype(object).where(column.notna(), None)]
        sheet.set_column(place, place, min(50, 2 + max(len(str(cell)) for cell in cells[:100])))
        for row, cell in enumerate(cells):
            _write_cell(sheet, row, place, cell)
    book.close()


def _write_cell(sheet: Any, row: int, place: int, cell: object) -> None:
    exact = isinstance(cell, int) and abs(cell) < 10**EXCEL_DIGITS
    if cell is None or exact or isinstance(cell, datetime) or (isinstance(cell, float) and math.isfinite(cell)):
        sheet.write(row, place, cell)
    elif len(text := str(cell)) > EXCEL_CHARACTERS:
        raise InputError(f"Row {row} has a cell beyond Excel's {EXCEL_CHARACTERS:,} characters. Use CSV or Parquet.")
    elif text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would copy this into the file as its own XML
        sheet.write_rich_string(row, place, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, place, text)


WRITERS: dict[str, Callable[[pd.DataFrame, IO[bytes]], None]] = {
    ".csv": _csv,
    ".parquet": lambda table, stream: table.to_parquet(stream, index=False),
    ".jsonl": _jsonl,
    ".xlsx": _xlsx,
}


def check_output(path: str | Path, extensions: Sequence[str] = tuple(WRITERS)) -> None:
    """Refuse a path that could not be written, before any long work."""
    final = Path(path).expanduser()
    if final.suffix.lower() not in extensions:
        raise InputError(f"{path}: the file's name must end in {' or '.join(extensions)}.")
    if not final.parent.is_dir():
        raise InputError(f"{path} cannot be written: there is no folder {final.parent}.")
    if final.is_dir():
        raise InputError(f"{path} cannot be written: it is a folder.")
    if not os.access(final.parent, os.W_OK):
        raise InputError(f"{path} cannot be written: its folder is read-only.")


def write_table(table: pd.DataFrame, path: str | Path) -> None:
    """The columns, without the index, in the format that the extension names."""
    check_output(path)
    with replacing(path) as stream:
        WRITERS[Path(path).suffix.lower()](table, stream)


def spreadsheet_csv(table: pd.DataFrame) -> bytes:
    """CSV that Excel opens as UTF-8, with an apostrophe before any text that it would run as a formula."""
    stream = io.BytesIO()
    _csv(table, stream, spreadsheet=True)
    return codecs.BOM_UTF8 + stream.getvalue()


def excel(table: pd.DataFrame) -> bytes:
    stream = io.BytesIO()
    _xlsx(table, stream)
    return stream.getvalue()
