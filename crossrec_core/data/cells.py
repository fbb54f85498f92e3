"""A column as text or numbers. Where a cell can be read in two ways, the user is asked."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from crossrec_core.data.table import Table
from crossrec_core.work.errors import InputError, some

MISSING = ["", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "-", "\\n"]
POINT = r"[+-]?((\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?|\.\d+)([eE][+-]?\d\d?)?"
COMMA = r"[+-]?((\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?|,\d+)([eE][+-]?\d\d?)?"


def _strings(table: Table, column: str) -> pa.ChunkedArray:
    cells = table.cells[column]
    if pa.types.is_dictionary(cells.type):
        cells = cells.cast(cells.type.value_type)
    if pa.types.is_floating(cells.type):  # whole ids turn into floats beside a blank
        with suppress(pa.ArrowInvalid):
            cells = pc.if_else(pc.is_nan(cells), None, cells).cast(pa.int64())
    try:
        if pa.types.is_list(cells.type) or pa.types.is_large_list(cells.type):
            cells = pc.binary_join(cells.cast(pa.list_(pa.string())), "|")
        return cells.cast(pa.large_string()).fill_null("")
    except pa.ArrowException:
        return pa.chunked_array([["" if cell is None else str(cell) for cell in cells.to_pylist()]], pa.large_string())


def texts(table: Table, column: str) -> pd.Series:
    """Plain text, with "" for a blank."""
    return pd.Series(_strings(table, column), dtype=str)


def coded(table: Table, column: str) -> pd.Categorical:
    """Text with each value held once, and "" for a cell that is blank or only spaces."""
    cells = table.cells[column]
    encoded = (cells if pa.types.is_integer(cells.type) else _strings(table, column)).dictionary_encode("encode")
    encoded = encoded.combine_chunks()
    values = pd.Series(encoded.dictionary.cast(pa.large_string()).fill_null(""), dtype=str)
    return spread(values.mask(values.str.isspace(), ""), encoded.indices.to_numpy())


def spread(values: pd.Series | pd.Index, codes: np.ndarray) -> pd.Categorical:
    """`values[codes]`, without writing the text out."""
    places, distinct = pd.factorize(values)
    return pd.Categorical.from_codes(places.astype(np.int32)[codes], pd.Index(distinct, dtype=str), validate=False)


def find(ids: pd.Series | pd.Index, among: pd.Series | pd.Index) -> np.ndarray:
    """Each id's first position among the others, or -1. pandas's `isin` makes a Python object of every id."""
    text, known = (pa.chunked_array(pa.array(values.array, pa.large_string())) for values in (ids, among))
    return pc.index_in(text, known).fill_null(-1).to_numpy()


def listed(cells: pd.Series, separator: str) -> pd.Series:
    """Each value of cells that list several, under its cell's index. A blank cell gives one blank."""
    lists = pc.split_pattern(pa.chunked_array(pa.array(cells, pa.large_string())), separator)
    values = pd.Series(pc.utf8_trim_whitespace(pc.list_flatten(lists)), dtype=str)
    return values.set_axis(cells.index.repeat(pc.list_value_length(lists).to_numpy()))


def spellings(counts: pd.Series, notes: list[str]) -> pd.Series:
    """Name → its most frequent spelling, for counts indexed by names that may differ in case or in Unicode form."""
    names = counts.groupby(level=0).sum().sort_values(ascending=False, kind="stable").index.to_series()
    best = names.groupby(names.str.normalize("NFKC").str.casefold()).transform("first")
    if len(other := best[best != names]):
        notes.append(f"Domains spelled in several ways were joined: {some(other.index)} with {some(other.unique())}.")
    return best


def cast(table: Table, column: str, *kinds: pa.DataType) -> pa.ChunkedArray | None:
    """The column as the first of these kinds that all of its cells are."""
    for kind in kinds:
        with suppress(pa.ArrowException):
            table.cells[column][:100].cast(kind)  # a failing cast is slow, so try a few first
            return table.cells[column].cast(kind)
    return None


def stated(table: Table, column: str) -> tuple[pd.Series, np.ndarray]:
    """The values that say something, in order of appearance and indexed by code, and each row's code."""
    cells = coded(table, column)
    values = pd.Series(cells.categories).str.replace("[\u00a0\u202f]", " ", regex=True).str.strip()
    return values[~values.str.lower().isin(MISSING)], cells.codes


def refusal(table: Table, bad: pd.Series, codes: np.ndarray, text: str) -> InputError:
    """An error at the first row that has the first of the bad values, which are indexed by code."""
    return table.error(int(np.argmax(codes == bad.index[0])), text.format(f'"{bad.iloc[0][:60]}"'))


def per_row(values: pd.Series, codes: np.ndarray) -> np.ndarray:
    return values.reindex(range(int(codes.max(initial=0)) + 1)).to_numpy(float)[codes]


def numbers(table: Table, column: str, role: str) -> np.ndarray:
    """Floats, with NaN for a blank. One decimal mark holds for the whole column."""
    cells = None if table.delimiter == ";" else cast(table, column, pa.float64())  # there 1.234 may be thousands
    if cells is not None and not np.isinf(found := cells.to_numpy()).any():
        return found
    values, codes = stated(table, column)
    bare = values.str.replace(r"^'|[ '’](\d{3})", r"\1", regex=True).str.replace("−", "-")
    point, comma = bare.str.fullmatch(POINT), bare.str.fullmatch(COMMA)
    if not (point | comma).all():
        raise refusal(table, values[~(point | comma)], codes, f"the {role} {{}} is not a number.")
    if not (point.all() or comma.all()):
        odd = values[~(point if point.sum() >= comma.sum() else comma)]
        raise refusal(table, odd, codes, f"the {role} {{}} has another decimal mark than the rest of its column.")
    if point.all() and comma.all() and (marked := bare.str.contains("[.,]")).any():
        text = f"the {role} {{}} may have decimals or thousands. Drop the thousands marks, or use an Excel file."
        raise refusal(table, values[marked], codes, text)
    bare = bare.str.replace(",", "") if point.all() else bare.str.replace(".", "").str.replace(",", ".")
    return per_row(bare.astype(float), codes)
