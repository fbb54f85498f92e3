"""Small logs with planted taste groups, for the tests of the kernel model."""

import numpy as np
import pandas as pd

from crossrec_core.data.load import load
from crossrec_core.models.task import Task

USERS, ITEMS, GROUPS = 240, 150, 3
LINKED_ONLY, TAGGED_ONLY = 12, 6  # the last users and items have no events


def ids(letter, numbers):
    return [f"{letter}{number:03}" for number in numbers]


def links(rng, step):
    """Four links a user: within their group with `step=GROUPS`, to anyone with `step=1`."""
    one = np.repeat(np.arange(USERS), 4)
    other = (one + step * rng.integers(1, USERS // step, len(one))) % USERS
    return pd.DataFrame({"user": ids("u", one), "friend": ids("u", other)})


def tables(kind="rating"):
    """User or item n is in group n % GROUPS. People like their group's items, and rate them 2 above the others."""
    rng = np.random.default_rng(0)
    user, item = np.indices((USERS - LINKED_ONLY, ITEMS - TAGGED_ONLY)).reshape(2, -1)
    same = user % GROUPS == item % GROUPS
    events = pd.DataFrame({"user": ids("u", user), "item": ids("i", item)})
    events["timestamp"] = 1.6e9 + rng.integers(10**7, size=len(user))
    rating = np.clip(np.round(2.5 + 2 * same + rng.normal(0, 0.4, len(user))), 1, 5)
    if kind != "event":
        events[kind] = rating if kind == "rating" else np.round(np.exp(rating))
    events = events[rng.random(len(user)) < (np.where(same, 0.25, 0.01) if kind == "event" else 0.15)]
    genres = pd.DataFrame({"item": ids("i", range(ITEMS)), "tag": [f"genre{n % GROUPS}" for n in range(ITEMS)]})
    return events, {"friends": links(rng, GROUPS), "noise": links(rng, 1)}, {"genres": genres}


def task_of(events, user_graphs=(), item_tags=(), **options):
    log = load(events, user_graphs=user_graphs, item_tags=item_tags, **options)
    return Task(log, next(iter(log.domains)))


def planted(kind="rating"):
    return task_of(*tables(kind))
