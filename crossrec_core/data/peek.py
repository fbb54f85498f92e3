"""Reads that make no log: the start of a file, and plain lists of ids."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from crossrec_core.data.cells import texts
from crossrec_core.data.files import Source
from crossrec_core.data.formats import read_table
from crossrec_core.data.roles import ROLES, assign, fitting, is_usual
from crossrec_core.data.table import File, Table
from crossrec_core.work.errors import InputError, some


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


def read_ids(source: Source, roles: Sequence[str], *, encoding: str | None = None) -> pd.DataFrame:
    """Text ids in the file's order, a column a role. `domain` is there only if the file has it.

    `attrs["notes"]` says where a first line was taken for a header without a usual name.
    """
    table, required = read_table(File(source, encoding=encoding)), [role for role in roles if role != "domain"]
    notes = list(table.notes)
    if len(table.header) == len(required) and not any(fitting(table.header, role) for role in ("user", "item")):
        found = dict(zip(required, table.header, strict=True))
        if not table.typed:
            if is_usual(table.header[0]) or _stands_apart(table):
                notes.append(f"{table.name}: the first line, {some(table.header)}, was taken for a header.")
            else:
                table = table.without_header()
    else:
        found = assign(table.name, table.header, roles, {}, required=required, catalogue=True, fixable=False)
    ids = pd.DataFrame({role: texts(table, found[role]) for role in roles if role in found})
    for role in required:
        if (blank := ids[role].str.strip() == "").any():
            raise table.error(int(blank.argmax()), f"the {role} is blank.")
    if ids.empty:
        raise InputError(f"{table.name} has a header but no rows.")
    ids.attrs["notes"] = tuple(notes)
    return ids


def _stands_apart(table: Table) -> bool:
    """Whether the first cell is the only one of its column with no digit."""
    first = table.header[0]
    return len(table.lines) > 0 and not any(map(str.isdigit, first)) and texts(table, first).str.contains(r"\d").all()
