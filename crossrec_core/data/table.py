"""A file as a table of cells, each row with its line. No cell is interpreted yet."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from crossrec_core.data.files import Source, name_of, stem_and_format
from crossrec_core.work.errors import InputError


@dataclass(frozen=True, eq=False)
class File:
    """A source, and how to read it."""

    source: Source
    label: str = ""  # names its domain or graph, in place of the file's stem
    encoding: str | None = None
    quoted: bool = True
    separator: str = "|"  # between the values of a cell that lists several
    fields: tuple[str, ...] = ()  # of a JSON record, where not all are needed
    closed: bool = False  # a user's row lists all their links, and only those between the log's users count
    tag_names: "File | None" = None  # two columns: a tag's id and its name

    @property
    def title(self) -> str:
        return self.label or stem_and_format(name_of(self.source))[0]


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    cells: pa.Table
    lines: np.ndarray
    notes: tuple[str, ...] = ()
    delimiter: str = ""
    typed: bool = True  # the format itself keeps the header apart from the rows
    unit: str = "line"

    @property
    def header(self) -> list[str]:
        return self.cells.column_names

    def keep(self, rows: np.ndarray) -> "Table":
        return self if rows.all() else replace(self, cells=self.cells.filter(rows), lines=self.lines[rows])

    def without_header(self) -> "Table":
        """The table with its header as the first row."""
        first = pa.table({name: [name] for name in self.header})
        lines = np.r_[self.lines[0] - 1 if len(self.lines) else 1, self.lines]
        return replace(self, cells=pa.concat_tables([first, self.cells]), lines=lines)

    def error(self, row: int, text: str) -> InputError:
        return InputError(f"{self.name}, {self.unit} {self.lines[row]}: {text}")


def distinct(names: Iterable[object]) -> list[str]:
    """Repeats become `name_`, which fits the same roles, so that the user is asked which is meant."""
    header: list[str] = []
    for place, given in enumerate(names, 1):
        name = str(given).strip() or f"column {place}"
        while name in header:
            name += "_"
        header.append(name)
    return header
