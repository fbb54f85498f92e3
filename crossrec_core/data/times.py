"""A column as times. Where the day and the month could be swapped, the user is asked."""

from contextlib import suppress
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from crossrec_core.data.cells import cast, numbers, per_row, refusal, stated
from crossrec_core.data.domain import DAY
from crossrec_core.data.table import Table

DateOrder = Literal["dmy", "mdy"]

DAY_AND_MONTH = r"^(?P<first>\d\d?)[/. -] ?(?P<second>\d\d?)[/.,-] ?(?P<year>\d{4}|\d\d)\b,?(?P<rest>.*)$"
PLAUSIBLE_SECONDS = 200 * 365 * DAY  # on either side of 1970
SPREADSHEET_1970 = 25_569  # spreadsheets count days from the end of 1899


def times(table: Table, column: str, order: DateOrder | None, notes: list[str]) -> np.ndarray:
    """Seconds since 1970, with NaN for a blank or a placeholder such as 9999-12-31. With no zone, a time is UTC."""
    seconds = _any_times(table, column, order, notes)
    return np.where(np.abs(seconds) < PLAUSIBLE_SECONDS, seconds, np.nan)


def _any_times(table: Table, column: str, order: DateOrder | None, notes: list[str]) -> np.ndarray:
    if (cells := cast(table, column, pa.float64())) is not None:
        return _from_numbers(cells.to_numpy(), f'{table.name}: "{column}"', notes)
    if (cells := cast(table, column, pa.timestamp("us"), pa.timestamp("us", "UTC"), pa.timestamp("ns"))) is not None:
        return _seconds(cells.to_pandas())
    values, codes = stated(table, column)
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
    return per_row(found, codes)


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
