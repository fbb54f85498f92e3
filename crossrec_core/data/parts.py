"""The rows of one log file become events, each in its domain and still by id."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from crossrec_core.data.catalogue import NOT_CHOSEN, Catalogue
from crossrec_core.data.cells import numbers, spellings, spread
from crossrec_core.data.domain import Rule, meant
from crossrec_core.data.findings import Findings
from crossrec_core.data.ids import ids, labels
from crossrec_core.data.table import Table
from crossrec_core.data.times import DateOrder, times
from crossrec_core.work.errors import InputError, some

TOTAL = r"(?i)(grand )?totals?:?"


@dataclass(frozen=True, eq=False)
class Part:
    """One file's events."""

    name: str
    rule: Rule
    rows: pd.DataFrame  # line; user, item, domain, title (categorical, "" for a blank); value, time


def like_threshold(ratings: np.ndarray) -> float | None:
    """The rating from which an event is a like, if the ratings are on a known scale."""
    values = pd.unique(ratings[~np.isnan(ratings)])
    low, high = values.min(), values.max()
    if np.isin(values, (0, 1)).all():
        return 1.0
    if low < 0 or not np.allclose(values * 20, np.round(values * 20), atol=1e-3):
        return None
    return 4.0 if 1 < high <= 5 else 8.0 if 8 <= high <= 10 else None


def read_part(
    table: Table, roles: Mapping[str, str], like_from: float | None, order: DateOrder | None, found: Findings
) -> Part:
    if not len(table.lines):
        raise InputError(f"{table.name} has a header but no rows.")
    blank = spread(pd.Index([""]), np.zeros(len(table.lines), np.int8))
    text = {role: ids(table, roles[role]) for role in ("user", "item")}
    text |= {role: labels(table, roles[role]) if role in roles else blank for role in ("domain", "title")}
    text["domain"] = spread(text["domain"].categories.str.strip(), text["domain"].codes)
    rows = pd.DataFrame({"line": table.lines, **text})
    header = (rows.user == roles["user"]) & (rows["item"] == roles["item"])
    total = (rows.line == rows.line.iloc[-1]) & bool(re.fullmatch(TOTAL, rows.user.iloc[-1]))
    reasons = {
        "repeats the header": header,
        "a total": total,
        "no user": rows.user == "",
        "no item": rows["item"] == "",
    }
    if "domain" in roles:
        reasons[f"no {roles['domain']}"] = rows.domain == ""
    keep = found.leave_out(table.name, rows, reasons)
    table, rows = table.keep(keep), _kept(rows, keep)
    rule, rows["value"] = _values(table, roles, like_from, found.notes)
    rows["time"] = times(table, roles["timestamp"], order, found.notes) if "timestamp" in roles else np.nan
    if "timestamp" in roles and (undated := rows.time.isna().sum()):
        found.notes.append(f"{table.name}: {undated:,} rows have no usable time. They count, but not in back-tests.")
    if rule.kind == "count":
        reasons = {f"zero {roles['count']}": rows.value == 0, f"no {roles['count']}": rows.value.isna()}
        rows = _kept(rows, found.leave_out(table.name, rows, reasons))
    if unused := [name for name in table.header if name not in roles.values()]:
        found.notes.append(f"{table.name}: columns not used: {some(unused, 8)}.")
    return Part(table.name, rule, rows)


def _kept(rows: pd.DataFrame, keep: np.ndarray) -> pd.DataFrame:
    return rows if keep.all() else rows[keep].reset_index(drop=True)


def _values(
    table: Table, roles: Mapping[str, str], like_from: float | None, notes: list[str]
) -> tuple[Rule, np.ndarray]:
    if "rating" in roles:
        ratings = numbers(table, roles["rating"], "rating")
        if blanks := np.isnan(ratings).sum():
            effect = "the column is not used" if blanks == len(ratings) else "they count as seen, but not as likes"
            notes.append(f"{table.name}: {blanks:,} rows have no rating; {effect}.")
        if blanks < len(ratings):
            if "count" in roles:
                notes.append(
                    f'{table.name}: likes come from the rating "{roles["rating"]}", not from the count '
                    f'"{roles["count"]}". To use the count, switch the rating off (--column rating=).'
                )
            return Rule("rating", like_threshold(ratings) if like_from is None else float(like_from)), ratings
    if like_from is not None:
        notes.append(f"{table.name} has no ratings, so --like-from does not apply to it.")
    if "count" in roles:
        return Rule("count"), numbers(table, roles["count"], "count")
    return Rule("event"), np.ones(len(table.lines))


def spelled_alike(parts: Sequence[Part], notes: list[str]) -> list[Part]:
    """Joins domains that differ only in case, and ids that differ only in surrounding spaces."""
    best = {"domain": spellings(pd.concat([part.rows.domain.value_counts().rename(str) for part in parts]), notes)}
    for role in ("user", "item"):
        given = distinct_ids(parts, role).to_series()
        trimmed = given.str.strip()
        if (given != trimmed).any() and (joined := trimmed.duplicated(keep=False)).any():
            best[role] = given.mask(joined, trimmed)
            notes.append(f"{role.title()} ids that differ only in spaces were joined: {some(given[joined], 4)}.")

    def respelled(rows: pd.DataFrame) -> pd.DataFrame:
        cells = {role: rows[role].array for role in best}
        return rows.assign(**{role: spread(best[role][old.categories], old.codes) for role, old in cells.items()})

    return [replace(part, rows=respelled(part.rows)) for part in parts]


def distinct_ids(parts: Sequence[Part], role: str) -> pd.Index:
    first, *others = (part.rows[role].cat.categories for part in parts)
    return first.append(others).unique()


def distinct_items(rows: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """The distinct (domain, item) pairs, and which of them each row has."""
    domain, item = rows.domain.array, rows["item"].array
    width = len(item.categories)
    which, keys = pd.factorize(domain.codes.astype(np.int64) * width + item.codes)
    return pd.DataFrame({"domain": domain.categories[keys // width], "item": item.categories[keys % width]}), which


def placed(part: Part, stem: str, catalogue: Catalogue | None, chosen: Sequence[str], found: Findings) -> Part:
    """The events that belong to a chosen domain. One with none of its own takes the catalogue's, or the file's stem."""
    items, which = distinct_items(part.rows)
    if catalogue and catalogue.domain_column and (stem := meant(stem, catalogue.domains)) not in catalogue.domains:
        stem = ""
    items["domain"] = items.domain.mask(items.domain == "", stem)
    items = catalogue.place(items) if catalogue else items.assign(reason="")
    if chosen:
        items["reason"] = items.reason.mask((items.domain != "") & ~items.domain.isin(chosen), NOT_CHOSEN)
    reasons = {reason: (items.reason == reason).to_numpy()[which] for reason in items.reason.unique() if reason}
    keep = found.leave_out(part.name, part.rows, reasons)
    rows = part.rows.assign(domain=spread(items.domain, which), item=spread(items["item"], which))
    return Part(part.name, part.rule, _kept(rows, keep))
