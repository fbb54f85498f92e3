"""Finds items and users by a part of their name, so that no picker needs the whole list."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from crossrec_core.data.domain import Domain
from crossrec_core.data.log import Log


def items_table(domain: Domain, items: np.ndarray) -> pd.DataFrame:
    """The items at these positions: domain, item, title, fans."""
    titles = domain.items.title.iloc[items]
    return pd.DataFrame(
        {"domain": domain.name, "item": titles.index, "title": titles.array, "fans": domain.popularity[items]}
    )


def find_items(log: Log, text: str, domains: Sequence[str], most: int = 20) -> pd.DataFrame:
    """Items with this id, then those whose title holds every word, the most liked first."""
    tables = []
    for name in domains:
        domain = log[name]
        titles = domain.items.title
        exact = (titles.index == text.strip()) | (titles == text.strip()).to_numpy()
        items = _first(_holds(titles, text) | exact, exact, domain.popularity, most)
        tables.append(items_table(domain, items).assign(exact=exact[items]))
    found = pd.concat(tables).sort_values(["exact", "fans"], ascending=False, kind="stable", ignore_index=True)
    return found.drop(columns="exact").head(most)


def find_users(log: Log, text: str, domains: Sequence[str], most: int = 20) -> pd.DataFrame:
    """The user with this id, then those whose id holds the text, the most active in `domains` first: user, likes."""
    likes = log.activity(domains)
    users = _first(_holds(log.users, text), log.users == text.strip(), likes, most)
    return pd.DataFrame({"user": log.users[users], "likes": likes[users]})


def _holds(names: pd.Series | pd.Index, text: str) -> np.ndarray:
    found = np.ones(len(names), bool)
    for word in text.split():
        found &= np.asarray(names.str.contains(word, case=False, regex=False))
    return found


def _first(matches: np.ndarray, exact: np.ndarray, weight: np.ndarray, most: int) -> np.ndarray:
    found = np.flatnonzero(matches)
    return found[np.lexsort((-weight[found], ~exact[found]))[:most]]
