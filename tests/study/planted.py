"""A small log with a planted truth: taste in Books tells taste in Films, and taste in Garden tells nothing."""

from functools import cache

import numpy as np
import pandas as pd

from crossrec_core import Study
from crossrec_core.data.domain import DAY

USERS, ITEMS, GROUPS, START = 360, 80, 4, 1.6e9


def user(number):
    return f"u{number:04}"


def domain(name, members, tastes, seed, each=6):
    """Item n suits the taste n % GROUPS. Every member has `each` distinct items, a tenth of them disliked."""
    rng = np.random.default_rng(seed)
    appeal = 3.0 * (tastes[members, None] == np.arange(ITEMS) % GROUPS) + rng.normal(0, 0.6, ITEMS)
    items = np.argsort(-appeal - rng.gumbel(size=appeal.shape), axis=1)[:, :each].ravel()
    days = np.repeat(rng.random(len(members)) * 300, each) + rng.random(len(items)) * 40
    return pd.DataFrame({
        "user": [user(number) for number in np.repeat(members, each)],
        "item": [f"{name.lower()}{number:03}" for number in items],
        "domain": name,
        "rating": np.where(rng.random(len(items)) < 0.1, 1, 5),
        "timestamp": np.round(START + (days + 120 * (name == "Films")) * DAY),
    })  # fmt: skip


def decoy(name, seed, users=USERS):
    """A domain with tastes of its own."""
    return domain(name, np.arange(users), np.random.default_rng([seed, 9]).integers(GROUPS, size=users), seed)


def events(users=USERS):
    """Everyone has Books and Garden. The last sixth are newcomers to Films."""
    tastes = np.arange(users) % GROUPS
    films, books = domain("Films", np.arange(users * 5 // 6), tastes, 1), domain("Books", np.arange(users), tastes, 2)
    return pd.concat([films, books, decoy("Garden", 3, users)], ignore_index=True)


def catalogue(table):
    """Titles, and two columns to cap: `genre` follows taste, and `studio` is sometimes blank."""
    items = table[["item", "domain"]].drop_duplicates()
    number = items["item"].str[-3:].astype(int)
    studio = ("studio" + (number % 7).astype(str)).where(number % 7 > 0, "")
    return items.assign(title="The " + items["item"], genre="genre" + (number % GROUPS).astype(str), studio=studio)


def friends():
    """Three links a user, within their taste."""
    one = np.repeat(np.arange(USERS), 3)
    other = (one + GROUPS * np.random.default_rng(4).integers(1, USERS // GROUPS, len(one))) % USERS
    return pd.DataFrame({"user": map(user, one), "friend": map(user, other)})


def study_of(table, **options):
    return Study.load(table, **{"embedding": "svd", "jobs": 1} | options)


@cache
def plain():
    """One study of the planted log, so that tests share its fits."""
    return study_of(events())
