"""A column as text, numbers or times. Where a cell can be read in two ways, the user is asked."""

from contextlib import suppress
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from crossrec_core.data.domain import DAY
from crossrec_core.data.table import Table
from crossrec_core.work.errors import InputError, some

DateOrder = Literal["dmy", "mdy"]

MISSING = ["", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "-", "\\n"]
POINT = r"[+-]?((\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?|\.\d+)([eE][+-]?\d\d?)?"
COMMA = r"[+-]?((\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?|,\d+)([eE][+-]?\d\d?)?"
DAY_AND_MONTH = r"^(?P<first>\d\d?)[/. -] ?(?P<second>\d\d?)[/.,-] ?(?P<year>\d{4}|\d\d)\b,?(?P<rest>.*)$"
PLAUSIBLE_SECONDS = 200 * 365 * DAY  # on either side of 1970
SPREADSHEET_1970 = 25_569  # spreadsheets count days from the end of 1899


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


def _cast(table: Table, column: str, *kinds: pa.DataType) -> pa.ChunkedArray | None:
    """The column as the first of these kinds that all of its cells are."""
    for kind in kinds:
        with suppress(pa.ArrowException):
            table.cells[column][:100].cast(kind)  # a failing cast is slow, so try a few first
            return table.cells[column].cast(kind)
    return None


def _distinct(table: Table, column: str) -> tuple[pd.Series, np.ndarray]:
    """The values that say something, in order of appearance and indexed by code, and each row's code."""
    cells = coded(table, column)
    values = pd.Series(cells.categories).str.replace("[\u00a0\u202f]", " ", regex=True).str.strip()
    return values[~values.str.lower().isin(MISSING)], cells.codes


def refusal(table: Table, bad: pd.Series, codes: np.ndarray, text: str) -> InputError:
    """An error at the first row that has the first of the bad values, which are indexed by code."""
    return table.error(int(np.argmax(codes == bad.index[0])), text.format(f'"{bad.iloc[0][:60]}"'))


def _per_row(values: pd.Series, codes: np.ndarray) -> np.ndarray:
    return values.reindex(range(int(codes.max(initial=0)) + 1)).to_numpy(float)[codes]


def numbers(table: Table, column: str, role: str) -> np.ndarray:
    """Floats, with NaN for a blank. One decimal mark holds for the whole column."""
    cells = None if table.delimiter == ";" else _cast(table, column, pa.float64())  # there 1.234 may be thousands
    if cells is not None and not np.isinf(found := cells.to_numpy()).any():
        return found
    values, codes = _distinct(table, column)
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
    return _per_row(bare.astype(float), codes)


def times(table: Table, column: str, order: DateOrder | None, notes: list[str]) -> np.ndarray:
    """Seconds since 1970, with NaN for a blank or a placeholder such as 9999-12-31. With no zone, a time is UTC."""
    seconds = _any_times(table, column, order, notes)
    return np.where(np.abs(seconds) < PLAUSIBLE_SECONDS, seconds, np.nan)


def _any_times(table: Table, column: str, order: DateOrder | None, notes: list[str]) -> np.ndarray:
    if (cells := _cast(table, column, pa.float64())) is not None:
        return _from_numbers(cells.to_numpy(), f'{table.name}: "{column}"', notes)
    if (cells := _cast(table, column, pa.timestamp("us"), pa.timestamp("us", "UTC"), pa.timestamp("ns"))) is not None:
        return _seconds(cells.to_pandas())
    values, codes = _distinct(table, column)
    if values.str.fullmatch(r"[+-]?\d[\d, ]*(\.\d*)?([eE]\+?\d+)?").mean() > 0.5 or values.empty:
        return _from_numbers(numbers(table, column, "time"), f'{table.name}: "{column}"', notes)
    dates = _year_first(table, values, codes, order)
    dates = dates.str.replace(r"(GMT|UTC) ?([+-])", r"\2", regex=True)  # the lenient parser takes GMT+2 for -02:00
    found = pd.Series(_seconds(pd.to_datetime(dates, format="ISO8601", errors="coerce", utc=True)), values.index)
    rest = dates[found.isna() & dates.str.contains(r"\d{4}|\d.[A-Za-z]{3}.\d\d")]  # a bare 12:30 would be today
    rest = rest[~rest.str.match(r"\d{4}\D(1[3-9]|[2-9]\d)\D")]  # the lenient parser would swap day and month
    found[rest.index] = _seconds(pd.to_datetime(rest, format="mixed", errors="coerce", utc=True))
    if found.isna().any():
        text = "the time {} is not a date like 2024-12-31 14:30+01:00. Rewrite it, or skip times (--column timestamp=)."
        raise refusal(table, values[found.isna()], codes, text)
    return _per_row(found, codes)


def _seconds(dates: pd.Series) -> np.ndarray:
    naive = dates.dt.tz_convert(None) if dates.dt.tz else dates
    return (naive.to_numpy("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "s")


def _year_first(table: Table, values: pd.Series, codes: np.ndarray, order: DateOrder | None) -> pd.Series:
    """Rewrite 31/12/2024 and 12/31/24 as 2024-12-31."""
    found = values[values.str.match(DAY_AND_MONTH)]
    if found.empty:
        return values
    parts = pc.extract_regex(pa.chunked_array(pa.array(found)), DAY_AND_MONTH).flatten()
    first, second, year, rest = (pd.Series(part, dtype=str).set_axis(found.index) for part in parts)
    first, second = first.str.zfill(2), second.str.zfill(2)
    if not order:
        day_first, month_first = (first > "12").any(), (second > "12").any()
        if not (day_first or month_first or (first == second).all()):
            text = "the date {} may have the day or the month first. Say which (--date-order dmy or mdy)."
            raise refusal(table, found[first != second], codes, text)
        order = "dmy" if (first > "12").sum() >= (second > "12").sum() else "mdy"
    day, month = (first, second) if order == "dmy" else (second, first)
    if (month > "12").any():
        raise refusal(table, found[month > "12"], codes, f"the date {{}} does not fit the date order {order}.")
    year = year.mask(year.str.len() == 2, ("19" + year).mask(year < "69", "20" + year))
    return (year + "-" + month + "-" + day + rest).reindex(values.index).fillna(values)


def _from_numbers(values: np.ndarray, where: str, notes: list[str]) -> np.ndarray:
    values = np.where(np.isfinite(values), values, np.nan)
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    for form, scale in (("%Y", 1), ("%Y%m%d", 1e4), ("%Y%m%d%H%M%S", 1e10)):
        if 1900 * scale <= low <= high < 2100 * scale:
            with suppress(ValueError):
                return _seconds(pd.to_datetime(pd.Series(np.floor(values)).astype("Int64").astype(str), format=form))
    if 20_000 <= low <= high < 80_000:
        notes.append(f"{where} was read as a spreadsheet's day numbers.")
        return np.round((values - SPREADSHEET_1970) * DAY)
    if low <= high < 1e8:
        notes.append(f"{where} was read as seconds since 1970. Its order holds, but spans in days may not.")
    for _ in ("milliseconds", "microseconds", "nanoseconds"):
        values[np.abs(values) >= 1e11] /= 1000
    return values
