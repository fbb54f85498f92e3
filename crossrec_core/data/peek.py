"""The start of a file, to show before its columns are given roles."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from crossrec_core.data.cells import texts
from crossrec_core.data.files import Source
from crossrec_core.data.formats import read_table
from crossrec_core.data.roles import ROLES, fitting
from crossrec_core.data.table import File


@dataclass(frozen=True, eq=False)
class Preview:
    name: str
    rows: pd.DataFrame  # the first few, as text
    columns: tuple[str, ...]
    fits: Mapping[str, tuple[str, ...]]  # per role: no column, one, or several to choose from


def preview(source: Source, *, encoding: str | None = None, catalogue: bool = False, rows: int = 8) -> Preview:
    """The start of a log, or of a catalogue, and the columns that fit each role."""
    table = read_table(File(source, encoding=encoding), rows)
    roles = ("item", "domain", "title") if catalogue else ROLES
    fits = {role: tuple(fitting(table.header, role, catalogue=catalogue)) for role in roles}
    first = pd.DataFrame({name: texts(table, name) for name in table.header})
    return Preview(table.name, first, tuple(table.header), fits)
