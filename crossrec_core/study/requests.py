"""What callers ask for, in their ids and words, turned into positions and checked."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias, TypedDict

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from crossrec_core.data.load import Source, Upload, read_ids
from crossrec_core.models.lists import Rules
from crossrec_core.models.task import NOBODY, People, Task
from crossrec_core.work.errors import InputError, some

Names: TypeAlias = str | Sequence[str] | None
Ids: TypeAlias = str | Sequence[str] | pd.Series | Path | pd.DataFrame | Upload  # a plain string is one id, not a file
Picks: TypeAlias = Mapping[str, Sequence[str]]  # item ids per domain
Date: TypeAlias = str | pd.Timestamp | None


class Filters(TypedDict, total=False):
    """What may be listed."""

    allow: Ids | None
    block: Ids | None
    max_per: Mapping[str, int] | None
    active_within: float | None  # days
    repeats: bool


def id_table(given: Ids | Source, *roles: str) -> pd.DataFrame:
    if isinstance(given, Path | pd.DataFrame | Upload):
        return read_ids(given, roles)
    return pd.DataFrame({roles[0]: pd.Series([given] if isinstance(given, str | int) else list(given)).astype(str)})


def positive(name: str, value: float) -> None:
    if not value > 0:
        raise InputError(f"{name} must be above zero, not {value}.")


def whole(name: str, value: int) -> None:
    positive(name, value)
    if not isinstance(value, int | np.integer):
        raise InputError(f"{name} must be a whole number, not {value}.")


def seconds(date: Date) -> float | None:
    if date is None:
        return None
    try:
        return float(pd.to_datetime(date, format="ISO8601", utc=True).timestamp())
    except ValueError:
        raise InputError(f'The cutoff "{date}" is no date. Write it as year-month-day, like 2024-03-31.') from None


def rules(task: Task, filters: Filters) -> tuple[Rules, list[str]]:
    """The filters as rules, and notes on ids that match nothing."""
    if unknown := set(filters) - set(Filters.__annotations__):
        raise TypeError(f"There is no option {some(sorted(unknown))}.")
    caps, days, notes = dict(filters.get("max_per") or {}), filters.get("active_within"), []
    for column, most in caps.items():
        whole(f'The cap on "{column}" (--max-per)', most)
    if days is not None:
        positive("--active-within", days)
    items, found = task.log[task.target].items.index, {}
    for kind, given in (("allow", filters.get("allow")), ("block", filters.get("block"))):
        if given is not None:
            table = id_table(given, "item")
            ids = pd.Index(table["item"][table.domain == task.target] if "domain" in table else table["item"]).unique()
            positions = items.get_indexer(ids)
            found[kind] = tuple(np.sort(positions[positions >= 0]).tolist())
            if kind == "allow" and not found[kind]:
                raise InputError(
                    f'The allow list matches no item of "{task.target}". It has {some(table["item"], 3) or "no ids"}; '
                    f"the domain has {some(items, 3)}."
                )
            notes += table.attrs.get("notes", ())
            if len(strays := ids[positions < 0]):
                notes.append(f'On the {kind} list but not in "{task.target}": {some(strays, 3)}.')
    return Rules(found.get("allow"), found.get("block", ()), tuple(sorted(caps.items())), days), notes


def visitor(task: Task, picks: Picks) -> People:
    """Someone who is not in the log, known by a few items."""
    if strays := [name for name in picks if task.log[name].name not in task.domains]:
        raise InputError(f"Picks in {some(strays)} cannot be used: it is neither the target nor a source.")
    likes = {}
    for name in task.domains:
        items, ids = task.log[name].items.index, pd.Index(id_table(picks.get(name, ()), "item")["item"]).unique()
        positions = items.get_indexer(ids)
        if (positions < 0).any():
            raise InputError(f'"{name}" has no item {some(ids[positions < 0])}.')
        likes[name] = csr_array((np.ones(len(ids), np.float32), np.sort(positions), [0, len(ids)]), (1, len(items)))
    return People(np.array([NOBODY]), likes)
