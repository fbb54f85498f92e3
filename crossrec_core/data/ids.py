"""Ids and domain names as the log spells them, whatever a spreadsheet did to another file's."""

from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow as pa

from crossrec_core.data.cells import coded, find, refusal, spread
from crossrec_core.data.domain import meant
from crossrec_core.data.table import Table

NONE = pd.Index([], dtype=str)
ERROR_CELLS = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!"]
WHOLE_OR_BLANK = r"\s*(-?(0|[1-9]\d*)(\.0+)?|nan|NA)?\s*"
ROUNDED = r"\d(\.\d+)?[eE]\+(1[1-9]|[2-9]\d)"  # how spreadsheets and pandas write a long number


def labels(table: Table, column: str) -> pd.Categorical:
    """Text, with "" for a blank or a spreadsheet's error."""
    cells = coded(table, column)
    return spread(cells.categories.where(~cells.categories.isin(ERROR_CELLS), ""), cells.codes)


def ids(table: Table, column: str, known: pd.Index = NONE) -> pd.Categorical:
    """Ids as `known` spells them. In a column of whole numbers, 1001.0 is 1001."""
    cells = labels(table, column)
    values = pd.Series(cells.categories)
    rounded = values.str.fullmatch(ROUNDED)
    if pa.types.is_floating(table.cells[column].type):
        rounded.iloc[cells.codes[np.spacing(np.abs(table.cells[column].to_numpy())) > 1]] = True
    if rounded.any():
        text = "the id {} is a rounded number that may have lost digits. Export the file again, with ids as text."
        raise refusal(table, values[rounded], cells.codes, text)
    if values.str.contains(".", regex=False).any() and values.str.fullmatch(WHOLE_OR_BLANK).all():
        values = values.where(find(values, known) >= 0, _bare(values))
    return spread(respelled(values, known), cells.codes)


def respelled(given: pd.Series, known: pd.Index) -> pd.Series:
    """An unknown id becomes the known one from which it differs only by surrounding spaces or a `.0`."""
    strays = find(given, known) < 0
    if known.empty or not strays.any():
        return given
    places = find(_bare(given), _bare(known.to_series()))
    return given.mask(strays & (places >= 0), pd.Series(known[places].array, given.index))


def _bare(values: pd.Series) -> pd.Series:
    return values.str.strip().str.replace(r"^(-?\d+)\.0+$", r"\1", regex=True)


def domain_names(table: Table, column: str, known: Collection[str]) -> pd.Series:
    """Each row's domain, as `known` spells it."""
    cells = labels(table, column)
    return pd.Series(pd.Index([meant(name, known) for name in cells.categories], dtype=str)[cells.codes])
