"""Reads a file of links or tags, still by id."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from crossrec_core.data.cells import coded, find, listed, numbers, texts
from crossrec_core.data.findings import Findings
from crossrec_core.data.formats import read_table
from crossrec_core.data.graph import Side
from crossrec_core.data.ids import domain_names, ids
from crossrec_core.data.log import Log
from crossrec_core.data.roles import assign, fitting, is_usual, named, plain
from crossrec_core.data.table import File, Table
from crossrec_core.data.times import DateOrder, times
from crossrec_core.work.errors import InputError, some

KINDS: dict[str, tuple[tuple[Side, ...], bool]] = {  # option → its sides, and whether it holds tags
    "--user-graph": (("user",), False),
    "--item-graph": (("item",), False),
    "--user-tags": (("user",), True),
    "--item-tags": (("item",), True),
    "--tags": (("user", "item"), True),
}


@dataclass(frozen=True, eq=False)
class Links:
    name: str
    file: str
    sides: tuple[Side, ...]
    rows: pd.DataFrame  # line, strength, time; as text: user and/or item, domain, and `tag` or `other`, `other_domain`


def _roles(table: Table, option: str, columns: Mapping[str, str]) -> dict[str, str]:
    (sides, tagged), header = KINDS[option], table.header
    if len(header) == 2 and len(sides) == 1:
        return dict(zip((sides[0], "tag" if tagged else "other"), header, strict=True))
    if tagged:
        roles = ("tag", "user", "item", "strength", "timestamp", "domain")
        return assign(table.name, header, roles, columns, required=(*sides, "tag"))
    fits = {named(header, columns.get(sides[0])), *fitting(header, sides[0]), *fitting(header, "end")}
    ends = [name for name in header if name in fits]
    if len(ends) != 2:
        raise InputError(
            f"{table.name} must have two columns of {sides[0]} ids, and has {some(header, 20)}. "
            'Keep only those two, or name them "source" and "target".'
        )
    found = assign(table.name, header, ("strength",), {}) | {sides[0]: ends[0], "other": ends[1]}
    fits = {named(header, columns.get("domain")), *fitting(header, "domain"), *fitting(header, "end domain")}
    if sides == ("item",) and (domains := [name for name in header if name in fits]):
        found |= {"domain": domains[0], "other_domain": domains[-1]}
    return found


def _lacks_header(table: Table, known: pd.Index) -> bool:
    """Whether a two-column file starts with a link: its first cell is an id, or differs from one only in digits."""
    first = table.header[0]
    if table.typed or len(table.header) != 2 or is_usual(first):
        return False
    shapes = coded(table, first).categories.str.replace(r"\d+", "0", regex=True)
    return first in known or re.sub(r"\d+", "0", first) in shapes


def read_links(
    file: File, option: str, log: Log, columns: Mapping[str, str], order: DateOrder | None, found: Findings
) -> Links:
    sides, tagged = KINDS[option]
    table = read_table(file)
    found.notes += table.notes
    roles = _roles(table, option, columns)
    if _lacks_header(table, log.ids(sides[0])):
        table = table.without_header()
        found.notes.append(f"{table.name} has no header, so its first line was read as data.")
    rows = pd.DataFrame({"line": table.lines, "strength": 1.0, "time": np.nan, "domain": "", "other_domain": ""})
    for role, column in roles.items():
        if role == "strength":
            rows[role] = numbers(table, column, role)
        elif role == "timestamp":
            rows["time"] = times(table, column, order, found.notes)
        elif "domain" in role:  # a "category" that names none of the log's domains is something else
            names = domain_names(table, column, log.domains)
            rows[role] = names if "domain" in plain(column) or names.isin(list(log.domains)).any() else ""
        elif role == "tag" or (role == "other" and file.closed):
            rows[role] = texts(table, column)
        else:
            rows[role] = pd.Series(ids(table, column, log.ids(sides[0] if role == "other" else role))).astype(str)
    if (negative := rows.strength < 0).any():
        row = int(negative.argmax())
        raise table.error(row, f"the strength {rows.strength[row]:g} is negative. A link's strength is zero or more.")
    second = "tag" if tagged else "other"
    if tagged or file.closed:
        values = listed(rows[second][find(rows.user, log.users) >= 0] if file.closed else rows[second], file.separator)
        if file.closed:
            values = values[find(values, log.users) >= 0]
            found.notes.append(f"{table.name}: only links between users of the log were read.")
        rows = rows.drop(columns=second).loc[values.index].assign(**{second: values.array}).reset_index(drop=True)
    if file.tag_names:
        names = read_table(file.tag_names)
        words = texts(names, names.header[1]).set_axis(texts(names, names.header[0]))
        rows["tag"] = rows.tag.map(words[~words.index.duplicated()]).fillna(rows.tag)
    reasons = {f"no {role}": rows[role].str.strip() == "" for role in sides}
    reasons["no tag" if tagged else "no link"] = rows[second].str.strip() == ""
    reasons["no strength"] = ~(rows.strength > 0)
    rows = rows[found.leave_out(table.name, rows, reasons)].reset_index(drop=True)
    if rows.empty:
        raise InputError(f"{table.name} holds no {'tags' if tagged else 'links'}.")
    return Links(file.title, table.name, sides, rows)
