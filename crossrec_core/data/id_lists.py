"""Plain lists of ids: users to serve, items to allow or block, pairs to predict."""

from collections.abc import Sequence

import pandas as pd

from crossrec_core.data.cells import texts
from crossrec_core.data.files import Source
from crossrec_core.data.formats import read_table
from crossrec_core.data.ids import NONE, domain_names, ids
from crossrec_core.data.log import Log
from crossrec_core.data.roles import assign, fitting, is_usual, named, plain
from crossrec_core.data.table import File, Table
from crossrec_core.work.errors import InputError, some


def read_ids(source: Source, roles: Sequence[str], log: Log | None = None) -> pd.DataFrame:
    """Text ids in the file's order, a column a role, read as the `log` was. `domain` is there only if the file has it.

    `attrs["notes"]` says where a first line was taken for a header without a usual name.
    """
    log = log or Log(NONE, {})
    table = read_table(File(source, encoding=next(reversed(log.origin.given("--encoding")), None)))
    chosen = dict(pair.split("=", 1) for pair in log.origin.given("--column"))
    known, notes = {role: log.ids(role) for role in roles if role != "domain"}, list(table.notes)
    titled = any(fitting(table.header, role) or named(table.header, chosen.get(role)) for role in ("user", "item"))
    if len(table.header) == len(known) and not titled:
        found = dict(zip(known, table.header, strict=True))
        if not table.typed:
            if table.header[0] not in known[roles[0]] and (is_usual(table.header[0]) or _stands_apart(table)):
                notes.append(f"{table.name}: the first line, {some(table.header)}, was taken for a header.")
            else:
                table = table.without_header()
    else:
        found = assign(table.name, table.header, [*known], chosen, required=[*known], catalogue=True, fixable=False)
    rows = pd.DataFrame({role: ids(table, found[role], known[role]) for role in known}).astype(str)
    for role in known:
        if (blank := rows[role] == "").any():
            raise table.error(int(blank.argmax()), f"the {role} is blank.")
    if rows.empty:
        raise InputError(f"{table.name} has a header but no rows.")
    if "domain" in roles:
        others = [name for name in table.header if name not in found.values()]
        if column := named(others, chosen.get("domain")) or next(iter(fitting(others, "domain")), None):
            rows["domain"] = _domains(table, column, rows["item"], log)
    rows.attrs["notes"] = tuple(notes)
    return rows


def _domains(table: Table, column: str, items: pd.Series, log: Log) -> pd.Series:
    """Each row's domain, or "". A "category" may be something else, so it counts only where it has the item."""
    names = domain_names(table, column, log.domains)
    if "domain" in plain(column):
        return names
    pairs = zip(names, items, strict=True)
    return names.where([name in log.domains and item in log[name].items.index for name, item in pairs], "")


def _stands_apart(table: Table) -> bool:
    """Whether the first cell is the only one of its column with no digit."""
    first = table.header[0]
    return len(table.lines) > 0 and not any(map(str.isdigit, first)) and texts(table, first).str.contains(r"\d").all()
