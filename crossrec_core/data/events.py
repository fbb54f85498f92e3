"""The events of all log files become users and domains, and their ids positions."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from crossrec_core.data.catalogue import Catalogue, item_table
from crossrec_core.data.cells import MISSING, find
from crossrec_core.data.domain import Domain, Rule
from crossrec_core.data.findings import Findings, stacked
from crossrec_core.data.parts import Part, distinct_items
from crossrec_core.work.errors import InputError, some

MOST_DOMAINS = 500


def _rules(parts: Sequence[Part]) -> dict[str, Rule]:
    first: dict[str, Part] = {}
    for part in parts:
        for name in part.rows.domain.unique():
            if (other := first.setdefault(name, part)).rule != part.rule:
                raise InputError(
                    f'In "{name}", a like is {other.rule} in {other.name}, but {part.rule} in {part.name}. '
                    "Give both the same rule (--like-from, or --column rating= to count every event)."
                )
    if len(first) > MOST_DOMAINS:
        raise InputError(
            f"The log has {len(first):,} domains, and the limit is {MOST_DOMAINS}. "
            "Keep some of them (--domain), or take them from a coarser column (--column domain=NAME)."
        )
    return {name: first[name].rule for name in sorted(first)}


def in_order(keys: np.ndarray, *ties: np.ndarray) -> np.ndarray:
    """The order of rows by key, then by `ties`. Only rows with a repeated key pay for the second sort."""
    order = np.argsort(keys)
    same = np.diff(keys[order]) == 0
    tied = np.flatnonzero(np.r_[same, False] | np.r_[False, same])
    rows = order[tied]
    order[tied] = rows[np.lexsort([tie[rows] for tie in reversed(ties)] + [keys[rows]])]
    return order


def _titles(item: np.ndarray, titles: pd.Categorical) -> pd.Series:
    """Each item's most frequent title, by position."""
    given = titles != ""
    counts = pd.DataFrame({"item": item[given], "code": titles.codes[given]}).value_counts().reset_index()
    counts["title"] = titles.categories[counts.code]
    best = counts.sort_values(["count", "title"], ascending=[False, True]).drop_duplicates("item")
    return best.set_index("item").title


def assemble(parts: Sequence[Part], catalogue: Catalogue | None, found: Findings) -> tuple[pd.Index, dict[str, Domain]]:
    """The users and the domains. Nothing in them depends on the order of files or rows."""
    rules = _rules(parts)
    rows = stacked([part.rows for part in parts])
    names, codes = rows.user.array.categories, rows.user.array.codes
    users = names[np.bincount(codes, minlength=len(names)) > 0].sort_values()
    user = find(names, users)[codes]
    items, which = distinct_items(rows)
    items = items.sort_values(["domain", "item"])
    item = np.argsort(items.index).astype(np.int32)[which]
    items = items.reset_index(drop=True)
    items["title"] = _titles(item, rows.title.array)
    described = item_table(items, catalogue)
    _report_items(users, items, catalogue, found.notes)

    sizes = items.groupby("domain").size().to_numpy()
    starts, domain = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
    value, time = rows.value.to_numpy() + 0.0, rows.time.to_numpy()  # + 0.0 makes -0 and 0 the same bytes
    order = in_order((domain[item] * len(users) + user) * len(items) + item, time, value)
    ends = np.cumsum(np.bincount(domain, np.bincount(item))).astype(int)
    domains = {}
    for (name, rule), start, size, own in zip(rules.items(), starts, sizes, np.split(order, ends[:-1]), strict=True):
        events = {"user": user[own], "item": item[own] - np.int32(start), "value": value[own], "time": time[own]}
        domains[name] = Domain(
            name, described[start : start + size], pd.DataFrame(events, copy=False), rule, len(users)
        )
    return users, domains


def _report_items(users: pd.Index, items: pd.DataFrame, catalogue: Catalogue | None, notes: list[str]) -> None:
    for kind, names in (("user ids", users), ("item ids", pd.Index(items["item"]))):
        if len(padded := names[names != names.str.strip()]):
            notes.append(f"{len(padded):,} {kind} begin or end with a space, which is kept: {some(padded[:3])}.")
        if len(blanks := names[names.str.lower().isin(MISSING)]):
            notes.append(f"Among the {kind}: {some(blanks.unique())}. If that stands for nothing, empty those cells.")
    if catalogue and (unlisted := (find(items["item"], catalogue.entries["item"]) < 0).sum()):
        notes.append(f"{unlisted:,} of the log's items are not in {catalogue.name}.")
    if catalogue and not catalogue.domain_column and (several := items["item"][items["item"].duplicated()].nunique()):
        notes.append(f"{catalogue.name} names no domains, so {several:,} ids found in several get the same details.")
