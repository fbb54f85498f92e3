"""Rows of text as people save them: any usual delimiter, lines above the header, and empty rows."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from crossrec_core.data.files import MB
from crossrec_core.data.roles import is_usual
from crossrec_core.data.table import File, Table, distinct
from crossrec_core.work.errors import InputError
from crossrec_core.work.progress import report

Row = tuple[int, Sequence[str]]  # a line number and its cells
HEAD = 50  # rows that tell the delimiter and the header
BATCH = 50_000


@contextmanager
def decoded(stream: IO[bytes], name: str, encoding: str | None) -> Iterator[Iterator[str]]:
    """The lines of a stream, from its start."""
    stream.seek(0)
    try:
        text = io.TextIOWrapper(stream, encoding or "utf-8", newline="")
    except LookupError:
        raise InputError(f'There is no text encoding "{encoding}" (--encoding). Try cp1252 or utf-16.') from None
    try:
        yield chain([text.readline().removeprefix("\ufeff")], iter(text.readline, ""))
    except UnicodeError as error:
        where = name
        if isinstance(error, UnicodeDecodeError):  # its bytes are the last block that was read
            before = stream.tell() - len(error.object) + error.start
            stream.seek(0)
            where += f", line {1 + stream.read(max(before, 0)).count(10)}"
        raise InputError(
            f"{where}: this is not {encoding or 'UTF-8'} text. Name its encoding (--encoding): cp1252, utf-16 or other."
        ) from None
    finally:
        text.detach()


def delimited(stream: IO[bytes], name: str, file: File, most: int | None) -> Table:
    csv.field_size_limit(64 * MB)
    with decoded(stream, name, file.encoding) as text:
        start = list(islice(text, HEAD))
        delimiter = max(",\t;|", key=lambda mark: _regularity(start, mark, file.quoted))
        rows = _rows(name, chain(start, text), delimiter, file.quoted)

        def at_once(line: int, header: list[str]) -> pa.Table | None:
            place = stream.tell()
            cells = _regular(stream, file, delimiter, line, header)
            stream.seek(place)
            return cells

        return replace(from_rows(name, rows, most, None if most else at_once), delimiter=delimiter)


def _reader(lines: Iterable[str], delimiter: str, quoted: bool) -> Any:
    return csv.reader(lines, delimiter=delimiter, quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE)


def _regularity(lines: list[str], delimiter: str, quoted: bool) -> tuple[int, int]:
    """How many of the lines split into the most common number of cells, and that number."""
    widths = Counter(len(row) for row in _reader(lines, delimiter, quoted) if row)
    count, width = max(((count, width) for width, count in widths.items()), default=(0, 0))
    return (count, width) if width > 1 else (0, 0)


def _rows(name: str, lines: Iterable[str], delimiter: str, quoted: bool) -> Iterator[Row]:
    taken: list[str] = []

    def recorded() -> Iterator[str]:
        for text in lines:
            taken.append(text)
            yield text

    reader = _reader(recorded(), delimiter, quoted)
    for cells in reader:
        line = reader.line_num - len(taken) + 1
        if len(taken) > 1:  # a stray quotation mark would swallow the rows after it
            try:
                list(csv.reader(taken, delimiter=delimiter, strict=True))
            except csv.Error:
                raise InputError(f"{name}, line {line}: a quotation mark opens a cell and is not closed.") from None
        taken.clear()
        yield line, cells


def _regular(stream: IO[bytes], file: File, delimiter: str, skip: int, header: list[str]) -> pa.Table | None:
    """The rest of the file through Arrow, provided that each line is one whole row."""
    from pyarrow import csv as arrow_csv

    stream.seek(0)
    try:
        cells = arrow_csv.read_csv(
            stream,
            arrow_csv.ReadOptions(
                skip_rows=skip, column_names=header, encoding=file.encoding or "utf8", use_threads=False
            ),
            arrow_csv.ParseOptions(
                delimiter=delimiter,
                quote_char='"' if file.quoted else False,
                newlines_in_values=True,
                ignore_empty_lines=False,
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(header, pa.string())),
        )
    except (pa.ArrowInvalid, UnicodeError):
        return None
    texts = (chunk.buffers()[2].to_pybytes() for column in cells.columns for chunk in column.chunks)
    return None if any(b"\n" in text or b"\r" in text for text in texts) else cells


def usual_names(cells: Sequence[object]) -> int:
    return sum(is_usual(cell) for cell in cells if isinstance(cell, str))


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _header_place(head: list[Row]) -> int:
    """The first row with two usual names, or else the first that is as full as most rows are."""
    fullness = [_filled(cells) for _, cells in head]
    usual = Counter(count for count in fullness if count).most_common(1)[0][0]
    # pandas leaves the first name blank, above its row numbers
    full = next(place for place, (_, cells) in enumerate(head) if fullness[place] + (not cells[0]) >= usual)
    return next((place for place, (_, cells) in enumerate(head) if usual_names(cells) > 1), full)


def from_rows(
    name: str, rows: Iterator[Row], most: int | None, at_once: Callable[[int, list[str]], pa.Table | None] | None = None
) -> Table:
    """The table below the header. `at_once` may offer a faster way to the cells after a line."""
    head = list(islice((row for row in rows if _filled(row[1])), HEAD))
    if not head:
        raise InputError(f"{name} is empty.")
    place = _header_place(head)
    line, given = head[place]
    header = distinct(given)
    cells = at_once(line + sum(cell.count("\n") for cell in given), header) if at_once else None
    if cells is None:
        cells, lines = _gather(name, islice(chain(head[place + 1 :], rows), most), header)
    else:
        lines = np.arange(line + 1, line + 1 + len(cells), dtype=np.int32)
    if any(cell != cell.strip() for cell in given):  # padding is this file's style, and no part of its ids
        cells = pa.table([pc.utf8_trim_whitespace(column) for column in cells.columns], header)
    spare = [new for old, new in zip(given, header, strict=True) if not old.strip() and _blank(cells[new]).all()]
    notes = (f"{name}: the header is on line {line}; the text above it was not read.",) if place else ()
    table = Table(name, cells.drop_columns(spare), lines, notes, typed=False)
    empty = np.ones(len(lines), bool)
    for column in table.cells.columns:
        if empty.any():
            empty &= _blank(column)
    return table.keep(~empty)


def _blank(column: pa.ChunkedArray) -> np.ndarray:
    return pc.equal(pc.utf8_trim_whitespace(column), "").to_numpy()


def _gather(name: str, rows: Iterator[Row], header: list[str]) -> tuple[pa.Table, np.ndarray]:
    width, lines = len(header), []
    batches = [pa.schema(dict.fromkeys(header, pa.string())).empty_table()]
    filled = (row for row in rows if "".join(row[1]).strip())
    while batch := list(islice(filled, BATCH)):
        report()
        for line, cells in batch:
            if len(cells) < width or _filled(cells[width:]):
                cause = "The file may be cut short." if len(cells) < width else "A cell may lack its quotation marks."
                raise InputError(
                    f"{name}, line {line}: the header has {width} cells and this row {len(cells)}. {cause}"
                )
            lines.append(line)
        batches.append(pa.table({column: [cells[place] for _, cells in batch] for place, column in enumerate(header)}))
    return pa.concat_tables(batches), np.array(lines, np.int32)
