"""What callers ask for, in their ids and words, turned into positions and checked."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias, TypedDict

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from crossrec_core.data.load import Source, Upload, read_ids
from crossrec_core.data.log import Log
from crossrec_core.data.roles import named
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


def as_list(names: Names) -> list[str]:
    """One name, several or none."""
    return [] if names is None else [names] if isinstance(names, str) else list(names)


def id_table(log: Log, given: Ids | Source, side: str) -> pd.DataFrame:
    """User or item ids as the log spells them; items with their `domain`, if a file gives it."""
    if not isinstance(given, Path | pd.DataFrame | Upload):
        given = pd.DataFrame({side: pd.Series([given] if np.isscalar(given) else list(given))})
        if given.empty:
            return given.astype(str)
    return read_ids(given, ("item", "domain") if side == "item" else (side,), log)


def in_target(task: Task, table: pd.DataFrame) -> np.ndarray:
    """Which rows name no domain, or the target."""
    return table.domain.isin([task.target, ""]).to_numpy() if "domain" in table else np.ones(len(table), bool)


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
    columns, days, notes = list(task.log[task.target].items), filters.get("active_within"), []
    caps = {named(columns, column) or column: most for column, most in (filters.get("max_per") or {}).items()}
    for column, most in caps.items():
        whole(f'The cap on "{column}" (--max-per)', most)
    if days is not None:
        positive("--active-within", days)
    items, found = task.log[task.target].items.index, {}
    for kind, given in (("allow", filters.get("allow")), ("block", filters.get("block"))):
        if given is not None:
            table = id_table(task.log, given, "item")
            here = in_target(task, table)
            ids = pd.Index(table["item"][here]).unique()
            positions = items.get_indexer(ids)
            found[kind] = tuple(np.sort(positions[positions >= 0]).tolist())
            if kind == "allow" and not found[kind]:
                raise InputError(
                    f'The allow list matches no item of "{task.target}". It has {some(ids, 3) or "no ids for it"}; '
                    f"the domain has {some(items, 3)}."
                )
            notes += table.attrs.get("notes", ())
            if not here.all():
                notes.append(f"{(~here).sum():,} rows of the {kind} list are for {some(table.domain[~here].unique())}.")
            if len(strays := ids[positions < 0]):
                notes.append(f'On the {kind} list but not in "{task.target}": {some(strays, 3)}.')
    return Rules(found.get("allow"), found.get("block", ()), tuple(sorted(caps.items())), days), notes


def visitor(task: Task, picks: Picks) -> People:
    """Someone who is not in the log, known by a few items."""
    picks = {task.log[name].name: ids for name, ids in picks.items()}
    if strays := [name for name in picks if name not in task.domains]:
        raise InputError(f"Picks in {some(strays)} cannot be used: it is neither the target nor a source.")
    likes = {}
    for name in task.domains:
        items, ids = task.log[name].items.index, pd.Index(id_table(task.log, picks.get(name, ()), "item")["item"])
        ids = ids.unique()
        positions = items.get_indexer(ids)
        if (positions < 0).any():
            raise InputError(f'"{name}" has no item {some(ids[positions < 0])}.')
        likes[name] = csr_array((np.ones(len(ids), np.float32), np.sort(positions), [0, len(ids)]), (1, len(items)))
    return People(np.array([NOBODY]), likes)
